// Keys set two bits each of a Bloom filter; a repeat must always be seen.
#include <klee/klee.h>
int main(void) {
  unsigned short keys[5];
  unsigned char bits[8] = {0};
  int maybe = 0;
  klee_make_symbolic(keys, sizeof keys, "keys");
  for (int i = 0; i < 5; i++) {
    unsigned a = (keys[i] * 2654435761u) >> 26, b = (keys[i] * 2246822519u) >> 26;
    if ((bits[a / 8] >> a % 8 & 1) && (bits[b / 8] >> b % 8 & 1))
      maybe++;
    else if (i && keys[i] == keys[0])
      klee_abort();
    bits[a / 8] |= 1 << a % 8;
    bits[b / 8] |= 1 << b % 8;
  }
  return maybe;
}
