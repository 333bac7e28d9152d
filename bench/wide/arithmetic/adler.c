// Two messages that differ in one byte have different Adler sums.
#include <klee/klee.h>

enum { LENGTH = 8 };

static unsigned adler(const unsigned char *data) {
  unsigned a = 1, b = 0;
  for (int i = 0; i < LENGTH; i++) {
    a = (a + data[i]) % 65521;
    b = (b + a) % 65521;
  }
  return b << 16 | a;
}

int main(void) {
  unsigned char data[LENGTH], change[2];
  klee_make_symbolic(data, sizeof data, "data");
  klee_make_symbolic(change, sizeof change, "change");
  unsigned before = adler(data);
  data[change[0] % LENGTH] ^= change[1];
  if (change[1])
    klee_assert(adler(data) != before);
  return 0;
}
