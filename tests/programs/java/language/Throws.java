// Each exception that the JVM throws is a finding where it is thrown, unless it is caught.
import tine.Tine;

public class Throws {
  static int depth(int n) {
    return 1 + depth(n + 1); // finding: uncaught-exception
  }

  public static void main(String[] args) {
    int n = Tine.anyInt("n");
    int[] cells = new int[4];
    Object thing = n == 77 ? "text" : null;
    Object[] strings = new String[1];
    switch (Tine.range(0, 8, "way")) {
      case 0: cells[n] = 1; break; // finding: uncaught-exception
      case 1: cells[0] = 10 / (n - 5); break; // finding: uncaught-exception
      case 2: thing.hashCode(); break; // finding: uncaught-exception
      case 3: cells = (int[]) thing; break; // finding: uncaught-exception
      case 4: cells = new int[n % 9]; break; // finding: uncaught-exception
      case 5: strings[0] = n > 1000 ? cells : thing; break; // finding: uncaught-exception
      case 6: depth(0); break;
      default: try { cells[n / (n & 3)] = 1;
        } catch (ArithmeticException | ArrayIndexOutOfBoundsException expected) {
          System.out.println(expected.getMessage());
        }
    }
  }
}
