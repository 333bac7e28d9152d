package tine.machine;

/** Makes, checks and copies arrays. */
public final class Elements {
  private Elements() {}

  private static final int LENGTH = 12;

  private static final int TOO_LONG = 1 << 27;

  private static void refuseLength(int length) {
    if (length < 0) {
      throw new NegativeArraySizeException(Integer.toString(length));
    }
    throw Failures.unsupported("an array of 2^27 elements or more, which may not fit the JVM");
  }

  public static Object newArray(int length, int type) {
    if (!Machine.isBelow(length, TOO_LONG)) {
      refuseLength(length);
    }
    return Machine.newArray(type, length);
  }

  /** The lengths are Integers. */
  public static Object newNestedArray(Object[] lengths, int type) {
    for (Object length : lengths) {
      if (!Machine.isBelow((Integer) length, TOO_LONG)) {
        refuseLength((Integer) length);
      }
    }
    return newRows(lengths, 0, type);
  }

  private static Object newRows(Object[] lengths, int depth, int type) {
    Object array = Machine.newArray(type, (Integer) lengths[depth]);
    for (int i = 0; depth + 1 < lengths.length && i < length(array); i++) {
      ((Object[]) array)[i] = newRows(lengths, depth + 1, type - Machine.ONE_DIMENSION);
    }
    return array;
  }

  public static int length(Object array) {
    return ((byte[]) array).length;
  }

  /** The array must have room for it. */
  public static void setLength(Object array, int length) {
    Machine.store32(array, LENGTH, length, Machine.PLAIN);
  }

  public static void checkStore(Object array, Object value) {
    if (value != null && !Types.isInstance(value, Machine.typeOf(array) - Machine.ONE_DIMENSION)) {
      throw new ArrayStoreException(value.getClass().getName());
    }
  }

  /** With no checks. Positions count elements of 1 << shift bytes, whatever the arrays' types. */
  public static void move(Object from, int start, Object to, int place, int count, int shift) {
    Machine.copyElements(
        Machine.element(to, place, shift), Machine.element(from, start, shift), count, shift);
  }

  public static void copy(Object from, int start, Object to, int place, int count) {
    int source = Machine.typeOf(from);
    int target = Machine.typeOf(to);
    boolean fits = source == target || Machine.isSubtype(source, target);
    if (!Types.isArray(source) || !Types.isArray(target)
        || !(fits || from instanceof Object[] && to instanceof Object[])) {
      Failures.noteOtherMessage();
      throw new ArrayStoreException("arraycopy: type mismatch");
    }
    if ((start | place | count) < 0 | start > length(from) - count | place > length(to) - count) {
      Failures.noteOtherMessage();
      throw new ArrayIndexOutOfBoundsException("arraycopy: a range is out of bounds");
    }
    if (fits) {
      move(from, start, to, place, count, Metadata.elementShift(target));
      return;
    }
    for (int i = 0; i < count; i++) {
      Object element = ((Object[]) from)[start + i];
      checkStore(to, element);
      ((Object[]) to)[place + i] = element;
    }
  }
}
