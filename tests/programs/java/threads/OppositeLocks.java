// Two threads take two monitors in opposite orders.
public class OppositeLocks {
  static void both(Object first, Object second) {
    synchronized (first) {
      synchronized (second) { // finding: deadlock
        System.out.print("");
      }
    }
  }

  public static void main(String[] args) {
    Object a = new Object();
    Object b = new Object();
    new Thread(() -> both(a, b)).start();
    both(b, a);
  }
}
