// Boxes of a symbolic number are the same object just where the JDK caches them, with no fork for
// each number.
// paths: 3
import tine.Tine;

public class SameBox {
  public static void main(String[] args) {
    int n = Tine.anyInt("n");
    Integer a = n;
    Integer b = n;
    assert a.equals(b);
    assert (a == b) == (n >= -128 & n <= 127);
  }
}
