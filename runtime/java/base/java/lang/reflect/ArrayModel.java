package java.lang.reflect;

import tine.machine.Boxes;
import tine.machine.Elements;
import tine.machine.Failures;
import tine.machine.Machine;
import tine.machine.Metadata;
import tine.machine.Types;

final class ArrayModel {
  private static int elementOf(Object array) {
    if (!Types.isArray(Machine.typeOf(array))) {
      throw new IllegalArgumentException("Argument is not an array");
    }
    return Machine.typeOf(array) - Machine.ONE_DIMENSION;
  }

  private static int offsetOf(Object array, int index) {
    if (!Machine.isBelow(index, getLength(array))) {
      throw new ArrayIndexOutOfBoundsException();
    }
    return Machine.HEADER + (index << Metadata.elementShift(Machine.typeOf(array)));
  }

  private static int arrayOf(Class<?> element, int dimensions) {
    long type = Types.numberOf(element) + (long) dimensions * Machine.ONE_DIMENSION;
    if (element == void.class || dimensions == 0) {
      throw new IllegalArgumentException();
    }
    if (type > Integer.MAX_VALUE) {
      throw Failures.unsupported("an array of more than 15 dimensions");
    }
    return (int) type;
  }

  private static long widened(Object array, int index, int type) {
    if (!Types.isPrimitive(elementOf(array))) {
      throw new IllegalArgumentException("Argument is not an array of primitive type");
    }
    return Boxes.widened(get(array, index), type);
  }

  static int getLength(Object array) {
    elementOf(array);
    return Elements.length(array);
  }

  static Object newArray(Class<?> element, int length) {
    return Elements.newArray(length, arrayOf(element, 1));
  }

  static Object multiNewArray(Class<?> element, int[] lengths) {
    Object[] boxed = new Object[lengths.length];
    for (int i = 0; i < boxed.length; i++) {
      boxed[i] = lengths[i];
    }
    return Elements.newNestedArray(boxed, arrayOf(element, lengths.length));
  }

  static Object get(Object array, int index) {
    int type = elementOf(array);
    int offset = offsetOf(array, index);
    return Types.isPrimitive(type) ? Boxes.of(type, Boxes.load(array, offset, type))
                                   : ((Object[]) array)[index];
  }

  static void set(Object array, int index, Object value) {
    int type = elementOf(array);
    int offset = offsetOf(array, index);
    if (Types.isPrimitive(type)) {
      Boxes.store(array, offset, type, Boxes.widened(value, type));
    } else if (value == null || Types.isInstance(value, type)) {
      ((Object[]) array)[index] = value;
    } else {
      throw new IllegalArgumentException("array element type mismatch");
    }
  }

  static boolean getBoolean(Object array, int index) {
    return Machine.asBoolean((int) widened(array, index, Types.BOOLEAN));
  }

  static void setBoolean(Object array, int index, boolean value) {
    set(array, index, value);
  }

  static byte getByte(Object array, int index) {
    return (byte) widened(array, index, Types.BYTE);
  }

  static void setByte(Object array, int index, byte value) {
    set(array, index, value);
  }

  static char getChar(Object array, int index) {
    return (char) widened(array, index, Types.CHAR);
  }

  static void setChar(Object array, int index, char value) {
    set(array, index, value);
  }

  static short getShort(Object array, int index) {
    return (short) widened(array, index, Types.SHORT);
  }

  static void setShort(Object array, int index, short value) {
    set(array, index, value);
  }

  static int getInt(Object array, int index) {
    return (int) widened(array, index, Types.INT);
  }

  static void setInt(Object array, int index, int value) {
    set(array, index, value);
  }

  static long getLong(Object array, int index) {
    return widened(array, index, Types.LONG);
  }

  static void setLong(Object array, int index, long value) {
    set(array, index, value);
  }

  static float getFloat(Object array, int index) {
    return Machine.asFloat((int) widened(array, index, Types.FLOAT));
  }

  static void setFloat(Object array, int index, float value) {
    set(array, index, value);
  }

  static double getDouble(Object array, int index) {
    return Machine.asDouble(widened(array, index, Types.DOUBLE));
  }

  static void setDouble(Object array, int index, double value) {
    set(array, index, value);
  }
}
