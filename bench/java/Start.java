import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

public class Start {
  public static String label(boolean isShort) {
    Map<String, List<String>> byInitial = new HashMap<>();
    for (String word : "tea and toast".split(" ")) {
      byInitial.computeIfAbsent(word.substring(0, 1), key -> new ArrayList<>()).add(word);
    }
    return isShort ? String.join("+", byInitial.get("t")) : "all: " + byInitial;
  }
}
