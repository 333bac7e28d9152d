// Changing the value of a key that is there races too, though both accesses are the JDK's.
import java.util.HashMap;
import java.util.Map;

public class SharedMap {
  static void count(Map<String, Integer> counts) {
    counts.merge("hits", 1, Integer::sum); // finding: data-race
  }

  public static void main(String[] args) throws InterruptedException {
    Map<String, Integer> counts = new HashMap<>();
    counts.put("hits", 0);
    Thread other = new Thread(() -> count(counts));
    other.start();
    count(counts);
    other.join();
  }
}
