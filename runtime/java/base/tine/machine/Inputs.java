package tine.machine;

/** Makes inputs. Each has its Java type as its layout. */
public final class Inputs {
  private Inputs() {}

  // The run's bounds. They are set before any thread starts.
  public static int longestString;
  public static int mostElements;
  public static int depth;
  public static boolean hasNulls;
  public static boolean hasAliases;

  private static final int LONGEST_READABLE = 16;

  /** As a register holds it, with its sign. */
  public static long number(String name, int type) {
    int size = 1 << Metadata.elementShift(type + Machine.ONE_DIMENSION);
    long bits = Machine.inputNumber(Text.bytes(name), Metadata.name(type), Machine.tables(), size);
    return switch (type) {
      case Types.BOOLEAN -> bits & 1;
      case Types.BYTE -> (byte) bits;
      case Types.SHORT -> (short) bits;
      case Types.INT, Types.FLOAT -> (int) bits;
      default -> bits;
    };
  }

  /** Each number below the count gets a path. */
  public static int choice(String name, int count) {
    if (count == 1) {
      return 0;
    }
    int chosen = (int) number(name, Types.BYTE) & 0xFF;
    if (!Machine.isSymbolic(chosen)) {
      return chosen % count;
    }
    Machine.assume(Machine.isBelow(chosen, count));
    return Machine.split(chosen);
  }

  private static int bound(int most) {
    if (most < 0 || most > Character.MAX_VALUE) {
      throw Failures.unsupported("an input whose greatest length is not from 0 to 65,535");
    }
    return Machine.split(most);
  }

  /** Of primitives. */
  public static Object array(String name, int type, int most) {
    int room = bound(most);
    Object array = Machine.newArray(type, room);
    Elements.setLength(
        array, Machine.inputArray(Text.bytes(name), Metadata.name(type), array, room));
    for (int i = 0; array instanceof boolean[] && i < room; i++) {
      Machine.store8(array, Machine.HEADER + i,
          Machine.load8(array, Machine.HEADER + i, Machine.PLAIN) & 1, Machine.PLAIN);
    }
    return array;
  }

  private static void preferReadable(byte[] units, int most) {
    boolean isAllReadable = true;
    for (int i = 0; i < most; i++) {
      boolean isReadable = Machine.isBelow(Text.unit(units, i) - ' ', 95);
      isAllReadable &= isReadable;
      if (i < LONGEST_READABLE) {
        Machine.prefer(isReadable);
      }
    }
    Machine.prefer(isAllReadable);
  }

  public static String string(String name, int most) {
    int room = bound(most);
    byte[] units = new byte[2 * room];
    int length = Machine.inputArray(Text.bytes(name), Text.bytes("String"), units, room);
    Elements.setLength(units, length << 1);
    if (Machine.isSymbolic(length)) {
      preferReadable(units, room);
    }
    return Text.of(units);
  }

  /** As a harness in C has it, so that raw seeds and the corpus work alike. */
  static byte[] fuzzData(int limit) {
    int[] cell = new int[1];
    Machine.makeSymbolic(Machine.at(cell, Machine.HEADER), 4, Strings.forEngine("size"));
    int size = cell[0];
    Machine.assume(Machine.isBelow(size, limit + 1));
    if (size != Machine.seededValue(size)) {
      for (int bound = 4; bound < limit && size >= bound;) {
        bound *= 2;
      }
    }
    byte[] data = new byte[Machine.split(size)];
    Machine.makeSymbolic(Machine.at(data, Machine.HEADER), data.length, Strings.forEngine("data"));
    return data;
  }
}
