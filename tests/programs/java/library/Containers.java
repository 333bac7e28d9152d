// Collections, streams, references and a seeded Random.
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.WeakHashMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

public class Containers {
  enum Colour { RED, GREEN, BLUE }

  public static void main(String[] args) {
    List<Integer> numbers = new ArrayList<>(List.of(1, 2, 3, 4, 5));
    Collections.shuffle(numbers, new Random(42));
    System.out.println(numbers + " " + new PriorityQueue<>(numbers));
    System.out.println(Set.of(1, 2, 3).contains(2) + " " + Map.of("a", 1, "b", 2).get("b"));
    System.out.println(Set.of("only") + " " + BitSet.valueOf(new long[] {5, 1}));

    Map<Colour, Integer> counts = new EnumMap<>(Colour.class);
    counts.merge(Colour.BLUE, 1, Integer::sum);
    System.out.println(counts + " " + EnumSet.complementOf(EnumSet.of(Colour.RED)));

    Map<Integer, String> groups =
        Stream.of("a", "bb", "cc")
            .collect(Collectors.groupingBy(String::length, TreeMap::new, Collectors.joining("+")));
    System.out.println(groups + " " + IntStream.range(0, 9).summaryStatistics());

    Map<String, Integer> weak = new WeakHashMap<>();
    weak.put("key", ThreadLocal.withInitial(() -> 3).get());
    System.out.println(weak + new WeakReference<>("kept").get());
  }
}
