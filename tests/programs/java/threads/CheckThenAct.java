// Each call of the atomic is safe, but the pair is not. An input decides whether it matters.
import java.util.concurrent.atomic.AtomicInteger;
import tine.Tine;

public class CheckThenAct {
  public static void main(String[] args) throws InterruptedException {
    AtomicInteger balance = new AtomicInteger(10);
    int amount = Tine.range(1, 100, "amount");
    Runnable withdraw = () -> {
      if (balance.get() >= amount) {
        balance.addAndGet(-amount);
      }
    };
    Thread other = new Thread(withdraw);
    other.start();
    withdraw.run();
    other.join();
    assert balance.get() >= 0; // finding: assertion
  }
}
