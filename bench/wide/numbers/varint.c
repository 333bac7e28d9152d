// Zigzag varints of 64-bit numbers decode to what was encoded.
#include <klee/klee.h>
#include <stdint.h>

enum { COUNT = 3 };

int main(void) {
  int64_t values[COUNT];
  uint8_t wire[10 * COUNT], *out = wire, *in = wire;
  klee_make_symbolic(values, sizeof values, "values");
  for (int i = 0; i < COUNT; i++) {
    uint64_t rest = (uint64_t)values[i] << 1 ^ (uint64_t)(values[i] >> 63);
    for (; rest >= 128; rest >>= 7)
      *out++ = rest | 128;
    *out++ = rest;
  }
  for (int i = 0; i < COUNT; i++) {
    uint64_t zigzag = 0;
    for (int shift = 0;; shift += 7) {
      zigzag |= (uint64_t)(*in & 127) << shift;
      if (*in++ < 128)
        break;
    }
    klee_assert((int64_t)(zigzag >> 1 ^ -(zigzag & 1)) == values[i]);
  }
  klee_assert(in == out);
  return 0;
}
