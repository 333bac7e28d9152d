// A checksum is the same after some of its bytes are fixed, but not after one of them changes.
// options: --exact --max-solver-time 1s
#include <tine.h>

static unsigned checksum(const unsigned char *bytes) {
  unsigned sum = 0;
  for (int i = 0; i < 8; i++)
    sum = 31 * sum + bytes[i];
  return sum;
}

int main(void) {
  unsigned char bytes[8];
  unsigned stated;
  TINE_SYMBOLIC(bytes);
  TINE_SYMBOLIC(stated);
  if (checksum(bytes) != stated || bytes[1] != 2 || bytes[4] != 0)
    return 1;
  tine_assert(checksum(bytes) == stated);
  bytes[4] = 1;
  tine_assert(checksum(bytes) == stated); // finding: assertion
  return 0;
}
