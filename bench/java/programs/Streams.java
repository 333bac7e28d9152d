// Streams, a sorted map, and exceptions.
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

public class Streams {
  static int parse(String text) {
    try {
      return Integer.parseInt(text);
    } catch (NumberFormatException notNumber) {
      return -1;
    }
  }

  public static void main(String[] args) {
    Map<Integer, Long> counts =
        IntStream.range(0, 300_000)
            .mapToObj(i -> Integer.toString(i * 31, i % 20 == 0 ? 16 : 10))
            .map(Streams::parse)
            .collect(Collectors.groupingBy(i -> i % 1000, TreeMap::new, Collectors.counting()));
    System.out.println(counts.size() + " " + counts.get(-1));
  }
}
