package java.lang;

import tine.machine.Machine;
import tine.machine.Numbers;

final class FloatModel {
  private static native String real$toString(float value);

  static int floatToRawIntBits(float value) {
    return Machine.asBits(value);
  }

  static int floatToIntBits(float value) {
    return Machine.choose(Float.isNaN(value), 0x7FC00000, Machine.asBits(value));
  }

  static float intBitsToFloat(int bits) {
    return Machine.asFloat(bits);
  }

  static String toString(float value) {
    return real$toString((float) Numbers.settledUnlessOdd(value));
  }
}
