// A Hamming code corrects any one flipped bit.
#include <klee/klee.h>
#include <stdint.h>

enum { BITS = 21 };

static unsigned syndrome(uint32_t word) {
  unsigned sum = 0;
  for (unsigned i = 1; i <= BITS; i++)
    sum ^= i * (word >> i & 1);
  return sum;
}

int main(void) {
  uint16_t data;
  uint8_t flipped;
  klee_make_symbolic(&data, sizeof data, "data");
  klee_make_symbolic(&flipped, 1, "flipped");
  if (flipped > BITS)
    return 1;
  uint32_t word = 0;
  for (unsigned i = 1, next = 0; i <= BITS; i++)
    if (i & (i - 1))
      word |= (data >> next++ & 1u) << i;
  unsigned parity = syndrome(word);
  for (unsigned i = 1; i <= BITS; i *= 2)
    if (parity & i)
      word |= 1u << i;
  uint32_t received = word ^ 1u << flipped;
  klee_assert((received ^ 1u << syndrome(received)) == word);
  return 0;
}
