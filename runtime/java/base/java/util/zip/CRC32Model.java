package java.util.zip;

final class CRC32Model {
  private static final int POLYNOMIAL = 0xEDB88320;

  static int update(int crc, int value) {
    int bits = ~crc ^ value & 0xFF;
    for (int i = 0; i < 8; i++) {
      bits = bits >>> 1 ^ -(bits & 1) & POLYNOMIAL;
    }
    return ~bits;
  }

  static int updateBytes0(int crc, byte[] bytes, int start, int count) {
    for (int i = 0; i < count; i++) {
      crc = update(crc, bytes[start + i]);
    }
    return crc;
  }
}
