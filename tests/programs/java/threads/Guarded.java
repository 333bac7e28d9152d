// Monitors, volatile fields, class initialisation and literals give no race.
public class Guarded {
  static class Lazy {
    static final int[] TABLE = {1, 2};
  }

  private int count;
  private String last;
  private volatile boolean isReady;
  private int published;

  synchronized void add(String who) {
    synchronized (this) {
      count += Lazy.TABLE[0];
      last = who + count;
    }
  }

  public static void main(String[] args) throws InterruptedException {
    Guarded shared = new Guarded();
    Thread a = new Thread(() -> {
      shared.add("a" + Lazy.TABLE[1]);
      shared.published = 7;
      shared.isReady = true;
    });
    Thread b = new Thread(() -> {
      shared.add("a" + Lazy.TABLE[1]);
      assert !shared.isReady || shared.published == 7;
    });
    a.start();
    b.start();
    a.join();
    b.join();
    assert shared.count == 2 && shared.last.equals("a22");
  }
}
