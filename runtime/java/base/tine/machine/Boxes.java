package tine.machine;

/**
 * Boxes. That of a symbolic number is made anew, since a look in the JDK's cache would fork for
 * each small number. It is marked as shared, and == allows for that. So is a string that is
 * interned, or that a test will write as a literal.
 */
public final class Boxes {
  private Boxes() {}

  // A box has no other use for the word at which an array has its length.
  private static final int IS_SHARED = 12;

  public static <T> T share(T box) {
    Machine.store32(box, IS_SHARED, 1, Machine.PLAIN);
    return box;
  }

  public static boolean isShared(Object object) {
    return !Types.isArray(Machine.typeOf(object))
        && Machine.load32(object, IS_SHARED, Machine.PLAIN) != 0;
  }

  /** The box that valueOf gives for the same number, which must be small. */
  private static boolean isCached(Object box) {
    long value = bits(box);
    return !Machine.isSymbolic(value) && box == of(primitiveOf(box), value);
  }

  static boolean areSame(Object a, Object b) {
    if (a == b) {
      return true;
    }
    if (a instanceof String one && b instanceof String other) {
      return Text.areSame(one, other);
    }
    if (a == null || b == null || Machine.typeOf(a) != Machine.typeOf(b)
        || !(isShared(a) | isShared(b))) {
      return false;
    }
    long value = bits(a);
    return (isShared(a) || isCached(a)) && (isShared(b) || isCached(b))
        && value == bits(b) & value >= -128 & value <= 127;
  }

  /** The primitive type in the box, or 0 if it is none. */
  public static int primitiveOf(Object box) {
    return box instanceof Integer  ? Types.INT
        : box instanceof Long      ? Types.LONG
        : box instanceof Boolean   ? Types.BOOLEAN
        : box instanceof Character ? Types.CHAR
        : box instanceof Double    ? Types.DOUBLE
        : box instanceof Byte      ? Types.BYTE
        : box instanceof Short     ? Types.SHORT
        : box instanceof Float     ? Types.FLOAT
                                   : 0;
  }

  /** As a register holds the value, with its sign. */
  public static long bits(Object box) {
    return switch (primitiveOf(box)) {
      case Types.BOOLEAN -> Machine.asBits((Boolean) box);
      case Types.CHAR -> (Character) box;
      case Types.FLOAT -> Machine.asBits((Float) box);
      case Types.DOUBLE -> Machine.asBits((Double) box);
      default -> ((Number) box).longValue();
    };
  }

  public static Object of(int type, long bits) {
    return switch (type) {
      case Types.BOOLEAN -> Boolean.valueOf(Machine.asBoolean((int) bits & 1));
      case Types.BYTE -> Byte.valueOf((byte) bits);
      case Types.CHAR -> Character.valueOf((char) bits);
      case Types.SHORT -> Short.valueOf((short) bits);
      case Types.INT -> Integer.valueOf((int) bits);
      case Types.LONG -> Long.valueOf(bits);
      case Types.FLOAT -> Float.valueOf(Machine.asFloat((int) bits));
      case Types.DOUBLE -> Double.valueOf(Machine.asDouble(bits));
      default -> null;
    };
  }

  /** The bits of the box's value, once it is widened to the type as reflection does. */
  public static long widened(Object box, int type) {
    int own = primitiveOf(box);
    if (own == type) {
      return bits(box);
    }
    if (own <= Types.BOOLEAN || own > type || type == Types.CHAR
        || own == Types.CHAR && type == Types.SHORT) {
      throw new IllegalArgumentException(box == null ? null : "argument type mismatch");
    }
    if (type == Types.DOUBLE) {
      return Machine.asBits(own == Types.FLOAT ? (double) (Float) box : (double) bits(box));
    }
    return type == Types.FLOAT ? Machine.asBits((float) bits(box)) : bits(box);
  }

  /** The value of a field or an element, as a register holds it. */
  public static long load(Object object, int offset, int type) {
    return switch (type) {
      case Types.BOOLEAN, Types.BYTE -> (byte) Machine.load8(object, offset, Machine.PLAIN);
      case Types.CHAR -> Machine.load16(object, offset, Machine.PLAIN);
      case Types.SHORT -> (short) Machine.load16(object, offset, Machine.PLAIN);
      case Types.INT, Types.FLOAT -> Machine.load32(object, offset, Machine.PLAIN);
      default -> Machine.load64(object, offset, Machine.PLAIN);
    };
  }

  public static void store(Object object, int offset, int type, long bits) {
    switch (type) {
      case Types.BOOLEAN, Types.BYTE -> Machine.store8(object, offset, (int) bits, Machine.PLAIN);
      case Types.CHAR, Types.SHORT -> Machine.store16(object, offset, (int) bits, Machine.PLAIN);
      case Types.INT, Types.FLOAT -> Machine.store32(object, offset, (int) bits, Machine.PLAIN);
      default -> Machine.store64(object, offset, bits, Machine.PLAIN);
    }
  }
}
