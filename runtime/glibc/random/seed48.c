// seed48, which in glibc also undoes lcong48. srand48 calls it.
#include <stdlib.h>
#include <string.h>

#include <src/prng/rand48.h>

unsigned short *seed48(unsigned short seed[3]) {
  static unsigned short previous[3];
  const unsigned short state[] = {seed[0], seed[1], seed[2], 0xe66d, 0xdeec, 0x5, 0xb};
  memcpy(previous, __seed48, sizeof previous);
  memcpy(__seed48, state, sizeof state);
  return previous;
}
