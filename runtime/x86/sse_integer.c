// SSE2's integer intrinsics.
#include "x86/vectors.h"

static inline int32_t saturate(int32_t value, int32_t least, int32_t greatest) {
  return __builtin_elementwise_min(__builtin_elementwise_max(value, least), greatest);
}

#define PACK(name, narrow, wide, least, greatest)                  \
  narrow SSE2(name)(wide low, wide high) {                         \
    narrow result = {0};                                           \
    EACH_LANE(i, low) {                                            \
      result[i] = saturate(low[i], least, greatest);               \
      result[LANES(low) + i] = saturate(high[i], least, greatest); \
    }                                                              \
    return result;                                                 \
  }
PACK(packssdw_128, i16x8, i32x4, INT16_MIN, INT16_MAX)
PACK(packsswb_128, i8x16, i16x8, INT8_MIN, INT8_MAX)
PACK(packuswb_128, u8x16, i16x8, 0, UINT8_MAX)

#define LANEWISE(name, type, expression)     \
  type SSE2(name)(type a, type b) {          \
    EACH_LANE(i, a) { a[i] = (expression); } \
    return a;                                \
  }
LANEWISE(pavg_b, u8x16, (a[i] + b[i] + 1) >> 1)
LANEWISE(pavg_w, u16x8, (a[i] + b[i] + 1) >> 1)
LANEWISE(pmulh_w, i16x8, (a[i] * b[i]) >> 16)
LANEWISE(pmulhu_w, u16x8, ((uint32_t)a[i] * b[i]) >> 16)

i32x4 SSE2(pmadd_wd)(i16x8 a, i16x8 b) {
  i32x4 sums = {0};
  EACH_LANE(i, a) { sums[i / 2] += a[i] * b[i]; }
  return sums;
}

u64x2 SSE2(psad_bw)(u8x16 a, u8x16 b) {
  u64x2 sums = {0};
  EACH_LANE(i, a) { sums[i / 8] += __builtin_elementwise_abs(a[i] - b[i]); }
  return sums;
}

int SSE2(pmovmskb_128)(u8x16 bytes) {
  int mask = 0;
  EACH_LANE(i, bytes) { mask |= (bytes[i] >> 7) << i; }
  return mask;
}

// Only the chosen bytes may be touched, so this one has to branch.
void SSE2(maskmov_dqu)(i8x16 bytes, i8x16 mask, int8_t *to) {
  EACH_LANE(i, bytes) {
    if (mask[i] < 0)
      to[i] = bytes[i];
  }
}

// A count of the lane's width or more shifts every bit out, leaving `emptied`. Each shift takes
// its count either as an int or from the low 64 bits of a vector.
#define SHIFT(by_vector, by_int, type, operator, emptied)                                      \
  static inline type shift_##by_vector(type a, uint64_t count) {                               \
    enum { LAST = 8 * sizeof a[0] - 1 };                                                       \
    EACH_LANE(i, a) { a[i] = count > LAST ? (emptied) : a[i] operator(count & LAST); }         \
    return a;                                                                                  \
  }                                                                                            \
  type SSE2(by_vector)(type a, type count) { return shift_##by_vector(a, ((u64x2)count)[0]); } \
  type SSE2(by_int)(type a, unsigned count) { return shift_##by_vector(a, count); }
SHIFT(psll_w, pslli_w, u16x8, <<, 0)
SHIFT(psll_d, pslli_d, u32x4, <<, 0)
SHIFT(psll_q, pslli_q, u64x2, <<, 0)
SHIFT(psrl_w, psrli_w, u16x8, >>, 0)
SHIFT(psrl_d, psrli_d, u32x4, >>, 0)
SHIFT(psrl_q, psrli_q, u64x2, >>, 0)
SHIFT(psra_w, psrai_w, i16x8, >>, a[i] >> LAST)
SHIFT(psra_d, psrai_d, i32x4, >>, a[i] >> LAST)
