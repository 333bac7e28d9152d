// An interrupt ends a wait, and an exception that ends a thread is a finding.
public class Interrupted {
  static synchronized void waitForEver() {
    try {
      while (true) {
        Interrupted.class.wait();
      }
    } catch (InterruptedException interruption) {
      throw new IllegalStateException("woken"); // finding: uncaught-exception
    }
  }

  public static void main(String[] args) throws InterruptedException {
    Thread waiter = new Thread(Interrupted::waitForEver);
    waiter.start();
    waiter.interrupt();
    waiter.join();
  }
}
