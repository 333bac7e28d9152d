// Symbolic keys fork on whether they are equal, and not on their buckets.
// paths: 5
import java.util.HashMap;
import java.util.Map;
import tine.Tine;

public class Keys {
  public static void main(String[] args) {
    Map<String, Integer> ports = new HashMap<>(Map.of("http", 80));
    ports.put(Tine.anyString("first", 20), 1);
    Integer found = ports.get(Tine.anyString("second", 20));
    assert found == null || found != 80 || ports.size() == 2;
    assert found == null || ports.size() == 2; // finding: assertion
  }
}
