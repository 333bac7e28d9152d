package java.lang;

import tine.machine.Boxes;
import tine.machine.Machine;

final class IntegerModel {
  IntegerModel(int value) {}

  private static native Integer real$valueOf(int value);
  private static native String real$toString(int value);

  static Integer valueOf(int value) {
    return Machine.isSymbolic(value) ? (Integer) (Object) Boxes.share(new IntegerModel(value))
                                     : real$valueOf(value);
  }

  static String toString(int value) {
    return Machine.isSymbolic(value) ? Text.digits(value, 10) : real$toString(value);
  }

  static int compare(int a, int b) {
    return Machine.asBits(a > b) - Machine.asBits(a < b);
  }

  static int bitCount(int value) {
    return Machine.countOnes(value);
  }

  static int numberOfLeadingZeros(int value) {
    return Machine.countLeadingZeros(value);
  }

  static int numberOfTrailingZeros(int value) {
    return Machine.countTrailingZeros(value);
  }
}
