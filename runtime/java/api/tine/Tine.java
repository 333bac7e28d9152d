package tine;

/**
 * Inputs for a harness. Under Tine each call gives a new symbolic value, whose name labels it in
 * tests. On the JVM it gives the next of the values that a test has passed to {@link #given}.
 */
public final class Tine {
  private Tine() {}

  // As the engine numbers the primitive types.
  private static final int BOOLEAN = 1;
  private static final int BYTE = 2;
  private static final int CHAR = 3;
  private static final int SHORT = 4;
  private static final int INT = 5;
  private static final int LONG = 6;
  private static final int FLOAT = 7;
  private static final int DOUBLE = 8;

  private static Object[] values;
  private static int taken;

  /** Exported tests call this. */
  public static void given(Object... all) {
    values = all.clone();
    taken = 0;
  }

  private static synchronized Object next(String name) {
    if (values == null || taken == values.length) {
      throw new IllegalStateException("no test has given a value for the input '" + name + "'");
    }
    return values[taken++];
  }

  private static long number(String name, int type) {
    Object value = next(name);
    switch (type) {
      case BOOLEAN: return (Boolean) value ? 1 : 0;
      case CHAR: return (Character) value;
      case FLOAT: return Float.floatToRawIntBits((Float) value);
      case DOUBLE: return Double.doubleToRawLongBits((Double) value);
      default: return ((Number) value).longValue();
    }
  }

  public static boolean anyBoolean(String name) {
    return number(name, BOOLEAN) != 0;
  }

  public static byte anyByte(String name) {
    return (byte) number(name, BYTE);
  }

  public static char anyChar(String name) {
    return (char) number(name, CHAR);
  }

  public static short anyShort(String name) {
    return (short) number(name, SHORT);
  }

  public static int anyInt(String name) {
    return (int) number(name, INT);
  }

  public static long anyLong(String name) {
    return number(name, LONG);
  }

  public static float anyFloat(String name) {
    return Float.intBitsToFloat((int) number(name, FLOAT));
  }

  public static double anyDouble(String name) {
    return Double.longBitsToDouble(number(name, DOUBLE));
  }

  /** From `begin` up to, but not including, `end`. */
  public static int range(int begin, int end, String name) {
    int value = anyInt(name);
    assume(value >= begin & value < end);
    return value;
  }

  /** Its length is bounded by --max-elements, or else by 127. */
  public static String anyString(String name) {
    return new String((String) next(name));
  }

  public static String anyString(String name, int longest) {
    return new String((String) next(name));
  }

  public static byte[] anyBytes(String name, int most) {
    return (byte[]) next(name);
  }

  public static int[] anyInts(String name, int most) {
    return (int[]) next(name);
  }

  /** Leaves out the inputs for which the condition is false. */
  public static void assume(boolean condition) {
    if (!condition) {
      throw new IllegalStateException("the test's values break an assumption");
    }
  }
}
