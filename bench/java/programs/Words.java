// Strings, hash maps, boxing and sorting.
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

public class Words {
  public static void main(String[] args) {
    Random random = new Random(1);
    Map<String, Integer> counts = new HashMap<>();
    for (int line = 0; line < 15_000; line++) {
      StringBuilder text = new StringBuilder();
      for (int word = 0; word < 8; word++) {
        text.append((char) ('a' + random.nextInt(26))).append(random.nextInt(200)).append(' ');
      }
      for (String word : text.toString().trim().split(" ")) {
        counts.merge(word.toUpperCase(), 1, Integer::sum);
      }
    }
    List<String> words = new ArrayList<>(counts.keySet());
    words.sort((a, b)
                   -> counts.get(a).equals(counts.get(b)) ? a.compareTo(b)
                                                          : counts.get(b) - counts.get(a));
    System.out.println(words.subList(0, 5));
  }
}
