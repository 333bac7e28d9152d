// Every integer operation and builtin at every width, on inputs that are pinned to awkward values.
// variants: -O0 | -O2 | -m32 | -m32 -O2
#include <stdint.h>
#include <stdio.h>
#include <tine.h>

static uint64_t pinned(uint64_t value) {
  uint64_t input;
  TINE_SYMBOLIC(input);
  tine_assume(input == value);
  return input;
}

static uint64_t sum;
static void add(uint64_t value) { sum = (sum ^ value) * 0x100000001b3u + (sum >> 7); }

#define OPERATIONS(U, S, bits)                                                                    \
  do {                                                                                            \
    U a = (U)x, b = (U)y, r;                                                                      \
    S c = (S)a, d = (S)b, s;                                                                      \
    unsigned n = (unsigned)(y % (bits));                                                          \
    add((U)(a + b)), add((U)(a - b)), add((U)(a & b)), add((U)(a | b)), add((U)(a ^ b));          \
    add((U)(a / (b | 1))), add((U)(a % (b | 1))), add((U)(a >> n)), add((U)(a << n));             \
    add((U)(c >> n)), add((U)(c / (S)((d >> 2 & ~2) | 1))), add((U)(c % (S)((d >> 2 & ~2) | 1))); \
    add(a < b), add(a <= b), add(c < d), add(c >= d), add((uint64_t)(int64_t)c);                  \
    add(__builtin_add_overflow(a, b, &r)), add(r), add(__builtin_add_overflow(c, d, &s)), add(s); \
    add(__builtin_sub_overflow(a, b, &r)), add(r), add(__builtin_sub_overflow(c, d, &s)), add(s); \
    add(__builtin_mul_overflow(a, b, &r)), add(r), add(__builtin_mul_overflow(c, d, &s)), add(s); \
    add(__builtin_elementwise_max(a, b)), add(__builtin_elementwise_min(c, d));                   \
    add(__builtin_elementwise_add_sat(a, b)), add(__builtin_elementwise_add_sat(c, d));           \
    add(__builtin_elementwise_sub_sat(a, b)), add(__builtin_elementwise_sub_sat(c, d));           \
    add(__builtin_popcountg(a)), add(__builtin_clzg(a | 1u)), add(__builtin_ctzg(a | 0x40u));     \
  } while (0)

__attribute__((noinline)) static void exercise(uint64_t x, uint64_t y) {
  OPERATIONS(uint8_t, int8_t, 8);
  OPERATIONS(uint16_t, int16_t, 16);
  OPERATIONS(uint32_t, int32_t, 32);
  OPERATIONS(uint64_t, int64_t, 64);
  add(__builtin_bswap16((uint16_t)x)), add(__builtin_bswap32((uint32_t)x));
  add(__builtin_bswap64(x)), add(__builtin_bitreverse8((uint8_t)x)), add(__builtin_bitreverse64(x));
  add(__builtin_rotateleft32((uint32_t)x, (uint32_t)y)), add(__builtin_rotateright64(x, y));
  add(__builtin_rotateleft8((uint8_t)x, (uint8_t)y)), add(__builtin_parityll(x));
  add(__builtin_ffsll((long long)x)), add(__builtin_clrsb((int)x));
  unsigned _BitInt(37) odd = (unsigned _BitInt(37))x * (unsigned _BitInt(37))y;
  add((uint64_t)(odd / 11));
  _BitInt(128) wide = (_BitInt(128))(int64_t)x * (int64_t)y;
  add((uint64_t)(wide >> 64)), add((uint64_t)(wide / 1000003)),
      add(wide < -12345678901234567890123wb);
  unsigned _BitInt(200) huge = (unsigned _BitInt(200))x << 130 | y;
  add((uint64_t)(huge * huge >> 140));
}

int main(void) {
  static const uint64_t values[] = {0, 1, UINT64_MAX, 0x8000000080008080, 0x123456789abcdef7};
  for (int i = 0; i < 5; i++)
    for (int j = 0; j < 5; j++)
      exercise(values[i], values[j]);
  printf("%llx\n", (unsigned long long)sum);
  exercise(pinned(values[3]), pinned(values[4]));
  exercise(pinned(values[2]), pinned(values[3]));
  fwrite(&sum, sizeof sum, 1, stdout);
  return 0;
}
