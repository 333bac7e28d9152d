// A pool runs a task, and its result is safely published.
// options: --max-preemptions=2
// verdict: unknown
// incomplete: max-preemptions
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

public class Executor {
  static int written;

  public static void main(String[] args) throws Exception {
    ExecutorService pool = Executors.newFixedThreadPool(1);
    Future<Integer> answer = pool.submit(() -> written = 42);
    assert answer.get() == 42 && written == 42;
    pool.shutdown();
    assert pool.awaitTermination(1, TimeUnit.MINUTES);
  }
}
