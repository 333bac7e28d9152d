// A string that does not change is the same object, and a symbolic key survives a clone.
import java.util.HashMap;
import tine.Tine;

public class Identity {
  public static void main(String[] args) {
    String text = Tine.anyString("text", 2);
    String trimmed = text.trim();
    assert (trimmed == text) == trimmed.equals(text);
    assert text.replace('x', 'y') == text || text.contains("x");
    assert text != "ab";
    assert "\ud83d\ude00".compareToIgnoreCase("A") == 0xd83d - 'a';
    HashMap<String, Integer> map = new HashMap<>();
    map.put(text, 1);
    assert ((HashMap<?, ?>) map.clone()).containsKey(text);
    try {
      args = null;
      System.out.println(args.length);
    } catch (NullPointerException thrown) {
      assert thrown.getMessage() != null;
    }
  }
}
