package java.lang;

import tine.machine.Boxes;
import tine.machine.Machine;

final class LongModel {
  LongModel(long value) {}

  private static native Long real$valueOf(long value);
  private static native String real$toString(long value);

  static Long valueOf(long value) {
    return Machine.isSymbolic(value) ? (Long) (Object) Boxes.share(new LongModel(value))
                                     : real$valueOf(value);
  }

  static String toString(long value) {
    return Machine.isSymbolic(value) ? Text.digits(value, 19) : real$toString(value);
  }

  static int compare(long a, long b) {
    return Machine.asBits(a > b) - Machine.asBits(a < b);
  }

  static int bitCount(long value) {
    return Machine.countOnes(value);
  }

  static int numberOfLeadingZeros(long value) {
    return Machine.countLeadingZeros(value);
  }

  static int numberOfTrailingZeros(long value) {
    return Machine.countTrailingZeros(value);
  }
}
