// Loops over arrays of numbers.
public class Sieve {
  public static void main(String[] args) {
    long total = 0;
    for (int round = 0; round < 20; round++) {
      boolean[] isComposite = new boolean[1_000_000];
      for (int i = 2; i < isComposite.length; i++) {
        if (!isComposite[i]) {
          total += i;
          for (long j = (long) i * i; j < isComposite.length; j += i) {
            isComposite[(int) j] = true;
          }
        }
      }
    }
    System.out.println(total);
  }
}
