// A table-driven CRC-16 agrees with the bitwise one.
#include <klee/klee.h>
#include <stdint.h>

enum { LENGTH = 3 };

static uint16_t shift_byte(uint16_t crc) {
  for (int bit = 0; bit < 8; bit++)
    crc = crc >> 1 ^ (0xa001 & -(crc & 1));
  return crc;
}

int main(void) {
  uint16_t table[256], fast = 0xffff, slow = 0xffff;
  uint8_t data[LENGTH];
  klee_make_symbolic(data, sizeof data, "data");
  for (int i = 0; i < 256; i++)
    table[i] = shift_byte(i);
  for (int i = 0; i < LENGTH; i++) {
    fast = fast >> 8 ^ table[(fast ^ data[i]) & 255];
    slow = shift_byte(slow ^ data[i]);
  }
  klee_assert(fast == slow);
  return 0;
}
