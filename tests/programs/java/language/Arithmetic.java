// What C leaves undefined has a meaning in Java, for every input.
import tine.Tine;

public class Arithmetic {
  public static void main(String[] args) {
    int i = Tine.anyInt("i");
    long l = Tine.anyLong("l");
    float f = Tine.anyFloat("f");
    switch (Tine.range(0, 5, "way")) {
      case 0 -> {
        assert i / -1 == -i && i % -1 == 0;
        assert i == 0 || Integer.MIN_VALUE / i != Integer.MIN_VALUE || i == 1; // finding: assertion
      }
      case 1 -> {
        assert 1 << i == 1 << (i & 31) && l >>> i == l >>> (i & 63);
      }
      case 2 -> {
        assert f == f || (int) f == 0 && (long) f == 0;
        assert !(f > 3e9f) || (int) f == Integer.MAX_VALUE;
        assert f < 0 || f >= 0; // finding: assertion
      }
      case 3 -> {
        assert (char) i == (i & 0xFFFF) && (byte) i == i << 24 >> 24;
      }
      default -> {
        assert Math.abs(l) >= 0; // finding: assertion
      }
    }
  }
}
