// The locks, latches and maps of java.util.concurrent order what they should.
// options: --max-preemptions=2
// verdict: unknown
// incomplete: max-preemptions
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.ReentrantLock;

public class Locks {
  static int count;

  public static void main(String[] args) throws InterruptedException {
    ReentrantLock lock = new ReentrantLock();
    CountDownLatch done = new CountDownLatch(1);
    ConcurrentHashMap<String, Integer> seen = new ConcurrentHashMap<>();
    Runnable work = () -> {
      lock.lock();
      try {
        count++;
      } finally {
        lock.unlock();
      }
      seen.merge("key", 1, Integer::sum);
    };
    new Thread(() -> {
      work.run();
      done.countDown();
    }).start();
    work.run();
    done.await();
    assert count == 2 && seen.get("key") == 2;
  }
}
