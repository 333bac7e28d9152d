package tine.machine;

/** Sequentially consistent accesses, which stand for every weaker order. A size is in bytes. */
public final class Atomics {
  private Atomics() {}

  public static long read(Object base, int offset, int size) {
    return switch (size) {
      case 1 -> (byte) Machine.load8(base, offset, Machine.READ);
      case 2 -> (short) Machine.load16(base, offset, Machine.READ);
      case 4 -> Machine.load32(base, offset, Machine.READ);
      default -> Machine.load64(base, offset, Machine.READ);
    };
  }

  /** No other thread runs until endUpdate. */
  public static long beginUpdate(Object base, int offset, int size) {
    return switch (size) {
      case 1 -> (byte) Machine.load8(base, offset, Machine.UPDATE);
      case 2 -> (short) Machine.load16(base, offset, Machine.UPDATE);
      case 4 -> Machine.load32(base, offset, Machine.UPDATE);
      default -> Machine.load64(base, offset, Machine.UPDATE);
    };
  }

  public static void endUpdate(Object base, int offset, int size, long value) {
    switch (size) {
      case 1 -> Machine.store8(base, offset, (int) value, Machine.REST_OF_UPDATE);
      case 2 -> Machine.store16(base, offset, (int) value, Machine.REST_OF_UPDATE);
      case 4 -> Machine.store32(base, offset, (int) value, Machine.REST_OF_UPDATE);
      default -> Machine.store64(base, offset, value, Machine.REST_OF_UPDATE);
    }
  }

  public static long exchange(Object base, int offset, int size, long expected, long value) {
    long old = beginUpdate(base, offset, size);
    endUpdate(
        base, offset, size, Machine.choose((old ^ expected) << 64 - 8 * size == 0, value, old));
    return old;
  }

  public static Object exchangeReference(Object base, int offset, Object expected, Object value) {
    Object old = Machine.loadReference(base, offset, Machine.UPDATE);
    Machine.storeReference(base, offset, old == expected ? value : old, Machine.REST_OF_UPDATE);
    return old;
  }

  public static Object swapReference(Object base, int offset, Object value) {
    Object old = Machine.loadReference(base, offset, Machine.UPDATE);
    Machine.storeReference(base, offset, value, Machine.REST_OF_UPDATE);
    return old;
  }
}
