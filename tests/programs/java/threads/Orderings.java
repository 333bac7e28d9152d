// A class's initialisation, a thread's end and a skip list each order accesses.
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;

public class Orderings {
  static class Table {
    static int[] values = {7};
  }

  static int result;

  static void work(Map<Integer, int[]> map) {
    map.put(1, new int[] {Table.values[0]});
    result = 1;
  }

  public static void main(String[] args) throws InterruptedException {
    Map<Integer, int[]> map = new ConcurrentSkipListMap<>();
    Thread worker = new Thread(() -> work(map));
    worker.start();
    int[] found = map.get(1);
    assert Table.values[0] == 7 && (found == null || found[0] == 7);
    synchronized (worker) {
      while (worker.isAlive()) {
        worker.wait();
      }
    }
    assert result == 1;
  }
}
