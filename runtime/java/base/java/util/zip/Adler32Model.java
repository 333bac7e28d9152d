package java.util.zip;

import tine.machine.Machine;

final class Adler32Model {
  private static final int MODULUS = 65521;

  private static int add(int a, int b) {
    return Machine.choose(a + b < MODULUS, a + b, a + b - MODULUS);
  }

  static int update(int sums, int value) {
    int low = add(sums & 0xFFFF, value & 0xFF);
    return add(sums >>> 16, low) << 16 | low;
  }

  static int updateBytes(int sums, byte[] bytes, int start, int count) {
    for (int i = 0; i < count; i++) {
      sums = update(sums, bytes[start + i]);
    }
    return sums;
  }
}
