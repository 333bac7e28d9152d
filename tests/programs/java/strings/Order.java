// A map with symbolic keys is iterated in the JDK's order.
// options: --tests=all
import java.util.HashMap;
import java.util.Map;
import tine.Tine;

public class Order {
  public static void main(String[] args) {
    Map<Integer, String> map = new HashMap<>(2);
    map.put(Tine.anyInt("a"), "a");
    map.put(6, "six");
    map.put(Tine.range(0, 9, "b"), "b");
    map.remove(3);
    System.out.println(map.values());
  }
}
