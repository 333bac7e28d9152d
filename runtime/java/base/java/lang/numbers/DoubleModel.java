package java.lang;

import tine.machine.Machine;
import tine.machine.Numbers;

final class DoubleModel {
  private static native String real$toString(double value);

  static long doubleToRawLongBits(double value) {
    return Machine.asBits(value);
  }

  static long doubleToLongBits(double value) {
    return Machine.choose(Double.isNaN(value), 0x7FF8000000000000L, Machine.asBits(value));
  }

  static double longBitsToDouble(long bits) {
    return Machine.asDouble(bits);
  }

  static String toString(double value) {
    return real$toString(Numbers.settledUnlessOdd(value));
  }
}
