// A register that is checked and then read again may have changed. A block of them can be copied,
// and one can be chosen by an index.
// variants: --mmio 0x50000000:1K | --mmio 0x50000000:1K -m32
// variants: --mmio 0x50000000:1K --cflag=--target=aarch64-linux-gnu
#include <assert.h>
#include <stdint.h>
#include <string.h>

#define REGISTERS ((volatile uint32_t *)0x50000000u)

int main(void) {
  static const uint8_t table[4] = {1, 2, 3, 4};
  uint8_t packet[6];
  memcpy(packet, (const void *)0x50000100u, sizeof packet);
  if (packet[5] == 7)
    assert(REGISTERS[packet[0] % 8] != 9); // finding: assertion
  if (packet[5] == 8)
    return (int)REGISTERS[256];                      // finding: out-of-bounds
  return REGISTERS[1] < 4 ? table[REGISTERS[1]] : 0; // finding: out-of-bounds
}
