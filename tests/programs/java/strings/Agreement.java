// Each formula gives what the JDK's own code does, which replay sees in the output.
import tine.Tine;

public class Agreement {
  public static void main(String[] args) {
    String a = Tine.anyString("a", 4);
    String b = Tine.anyString("b", 2);
    Tine.assume(a.length() == 4 & b.length() == 2);
    int n = Tine.range(1, 3, "n");
    char c = Tine.anyChar("c");
    switch (Tine.range(0, 6, "way")) {
      case 0 -> Tine.assume(a.indexOf(b, n) == 2);
      case 1 -> Tine.assume(a.lastIndexOf(b, n) == 1 & a.lastIndexOf(c) == 3);
      case 2 -> Tine.assume(a.compareTo(b) == -300 & a.startsWith(b, n));
      case 3 -> Tine.assume(a.trim().length() == 1);
      case 4 -> Tine.assume(a.hashCode() == 1234567);
      default -> Tine.assume(a.regionMatches(n, b, 1, 1) & c == 0x901);
    }
    StringBuilder builder = new StringBuilder(2).append(a).append(c).append(b);
    for (int number : new int[] {builder.capacity(), builder.indexOf(b, n), a.indexOf(b, n),
             a.lastIndexOf(b, n), a.indexOf(c, n), a.compareTo(b), a.hashCode()}) {
      System.out.println(number);
    }
    System.out.println(builder + " [" + a.trim() + "] " + a.replace(c, '#') + " " + n * 1000);
  }
}
