// An interrupt ends a wait, and an exception that ends a thread is a finding.
public class Interrupted {
  public static void main(String[] args) throws InterruptedException {
    Object never = new Object();
    Thread waiter = new Thread(() -> {
      synchronized (never) {
        try {
          while (true) {
            never.wait();
          }
        } catch (InterruptedException interruption) {
          throw new IllegalStateException("woken"); // finding: uncaught-exception
        }
      }
    });
    waiter.start();
    waiter.interrupt();
    waiter.join();
  }
}
