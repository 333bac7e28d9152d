// Reads symbols of a canonical prefix code, bit by bit.
#include <klee/klee.h>

static const unsigned char counts[5] = {0, 0, 2, 3, 2}, symbols[7] = "etaoins";

int main(void) {
  unsigned char data[3], out[12];
  unsigned bit = 0, length = 0;
  klee_make_symbolic(data, sizeof data, "data");
  while (bit + 4 <= 8 * sizeof data) {
    int code = 0, first = 0, index = 0;
    for (int size = 1;; size++) {
      klee_assert(size <= 4);
      code |= data[bit / 8] >> bit % 8 & 1;
      bit++;
      if (code - counts[size] < first) {
        out[length++] = symbols[index + code - first];
        break;
      }
      index += counts[size];
      first = (first + counts[size]) << 1;
      code <<= 1;
    }
  }
  return out[0] == 'e';
}
