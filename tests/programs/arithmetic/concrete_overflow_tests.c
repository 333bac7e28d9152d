// The tests for overflow, on the edges of each width, as the interpreter's fast path does them.
// variants: -O0 | -m32
#include <stdint.h>
#include <stdio.h>

static const uint64_t edges[] = {0,        1,        2,           11,         12,        16,
                                 127,      128,      181,         182,        256,       46341,
                                 1U << 16, 1U << 31, 3037000500U, 1ULL << 32, 1ULL << 63};
enum { COUNT = 3 * sizeof edges / sizeof *edges };

static uint64_t edge(unsigned i) {
  return i % 3 ? (i % 3 == 1 ? -edges[i / 3] : edges[i / 3] - 1) : edges[i / 3];
}

#define TRY(type)                                                 \
  do {                                                            \
    type a = (type)edge(i), b = (type)edge(j), result;            \
    digest = 31 * digest + __builtin_add_overflow(a, b, &result); \
    digest = 31 * digest + __builtin_sub_overflow(a, b, &result); \
    digest = 31 * digest + __builtin_mul_overflow(a, b, &result); \
  } while (0)

int main(void) {
  for (unsigned i = 0; i < COUNT; i++) {
    uint32_t digest = 0;
    for (unsigned j = 0; j < COUNT; j++) {
      TRY(int8_t);
      TRY(uint8_t);
      TRY(int16_t);
      TRY(uint16_t);
      TRY(int32_t);
      TRY(uint32_t);
      TRY(int64_t);
      TRY(uint64_t);
    }
    printf("%x\n", digest);
  }
  return 0;
}
