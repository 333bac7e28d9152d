// The SSE and SSE2 intrinsics give what the processor gives.
// variants: -O0 | -O2 | -m32
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#pragma clang attribute push(__attribute__((target("sse2"))), apply_to = function)
#include <emmintrin.h>

// A digest for each line of this file keeps the output short, and still points at a difference.
static uint64_t digests[200];

static void record(int line, __m128i value) {
  uint64_t halves[2];
  _mm_storeu_si128((__m128i *)halves, value);
  digests[line] = (digests[line] * 1000003 + halves[0]) * 1000003 + halves[1];
}

#define VECTOR(value) record(__LINE__, (__m128i)(value))
#define SCALAR(value) VECTOR(_mm_set1_epi64x(value))

static void integers(__m128i a, __m128i b, int count) {
  VECTOR(_mm_packs_epi16(a, b)), VECTOR(_mm_packs_epi32(a, b)), VECTOR(_mm_packus_epi16(a, b));
  VECTOR(_mm_avg_epu8(a, b)), VECTOR(_mm_avg_epu16(a, b)), VECTOR(_mm_sad_epu8(a, b));
  VECTOR(_mm_mulhi_epi16(a, b)), VECTOR(_mm_mulhi_epu16(a, b)), VECTOR(_mm_madd_epi16(a, b));
  VECTOR(_mm_adds_epi8(a, b)), VECTOR(_mm_subs_epu16(a, b)), VECTOR(_mm_mul_epu32(a, b));
  VECTOR(_mm_min_epu8(a, b)), VECTOR(_mm_cmpgt_epi16(a, b)), VECTOR(_mm_unpackhi_epi8(a, b));
  SCALAR(_mm_movemask_epi8(a));
  __m128i by = _mm_set_epi32(-1, -1, 0, count);
  VECTOR(_mm_sll_epi16(a, by)), VECTOR(_mm_sll_epi32(a, by)), VECTOR(_mm_sll_epi64(a, by));
  VECTOR(_mm_srl_epi16(a, by)), VECTOR(_mm_srl_epi32(a, by)), VECTOR(_mm_srl_epi64(a, by));
  VECTOR(_mm_sra_epi16(a, by)), VECTOR(_mm_sra_epi32(a, by)), VECTOR(_mm_sra_epi32(a, b));
  VECTOR(_mm_slli_epi16(a, count)), VECTOR(_mm_slli_epi32(a, count));
  VECTOR(_mm_srli_epi16(a, count)), VECTOR(_mm_srli_epi32(a, count));
  VECTOR(_mm_slli_epi64(a, count)), VECTOR(_mm_srli_epi64(a, count));
  VECTOR(_mm_srai_epi16(a, count)), VECTOR(_mm_srai_epi32(a, count));
  __m128i masked = b;
  _mm_maskmoveu_si128(a, b, (char *)&masked);
  _mm_sfence(), _mm_lfence(), _mm_mfence(), _mm_pause(), _mm_clflush(&masked);
  VECTOR(masked);
}

#define COMPARISONS(scalar, packed, a, b)                                                         \
  VECTOR(_mm_min_##scalar(a, b)), VECTOR(_mm_max_##scalar(a, b)), VECTOR(_mm_min_##packed(a, b)), \
      VECTOR(_mm_max_##packed(a, b)), VECTOR(_mm_cmpeq_##scalar(a, b)),                           \
      VECTOR(_mm_cmplt_##scalar(a, b)), VECTOR(_mm_cmpnle_##scalar(a, b)),                        \
      VECTOR(_mm_cmpord_##scalar(a, b)), VECTOR(_mm_cmpneq_##packed(a, b)),                       \
      SCALAR(_mm_comieq_##scalar(a, b)), SCALAR(_mm_comineq_##scalar(a, b)),                      \
      SCALAR(_mm_comilt_##scalar(a, b)), SCALAR(_mm_ucomile_##scalar(a, b)),                      \
      SCALAR(_mm_ucomigt_##scalar(a, b)), SCALAR(_mm_ucomige_##scalar(a, b)),                     \
      SCALAR(_mm_movemask_##packed(a))

static void reals(double x, double y) {
  __m128d a = _mm_set_pd(y, x), b = _mm_set_pd(x, y);
  __m128 c = _mm_cvtpd_ps(a), d = _mm_cvtsd_ss(c, b);
  VECTOR(c), VECTOR(d);
  COMPARISONS(sd, pd, a, b);
  COMPARISONS(ss, ps, c, d);
  VECTOR(_mm_cvtpd_epi32(a)), VECTOR(_mm_cvttpd_epi32(a));
  VECTOR(_mm_cvtps_epi32(c)), VECTOR(_mm_cvttps_epi32(c));
  SCALAR(_mm_cvtsd_si32(a)), SCALAR(_mm_cvttsd_si32(a));
  SCALAR(_mm_cvtss_si32(c)), SCALAR(_mm_cvttss_si32(c));
#ifdef __x86_64__
  SCALAR(_mm_cvtsd_si64(a)), SCALAR(_mm_cvttsd_si64(a));
  SCALAR(_mm_cvtss_si64(c)), SCALAR(_mm_cvttss_si64(c));
#endif
}

static __m128i next_vector(void) {
  static uint64_t state = 1;
  uint64_t low = state = state * 6364136223846793005U + 1442695040888963407U;
  return _mm_set_epi64x(low & 0x007f80ff0000ffff, low);
}

int main(void) {
  static const volatile int counts[] = {0, 1, 7, 15, 16, 31, 32, 63, 64, 200};
  for (size_t i = 0; i < sizeof counts / sizeof *counts; i++) {
    __m128i first = next_vector();
    integers(first, next_vector(), counts[i]);
  }
  static const volatile double samples[] = {0,   -0.0,          2.5,  -3.5, 2147483647.5,
                                            NAN, -2147483648.5, 1e19, 1e12};
  enum { COUNT = sizeof samples / sizeof *samples };
  for (int i = 0; i < COUNT * COUNT; i++)
    reals(samples[i / COUNT], samples[i % COUNT]);

  volatile float four = 4;
  SCALAR(fabsf(_mm_cvtss_f32(_mm_rcp_ps(_mm_set1_ps(four))) - 0.25F) < 0.001F);
  SCALAR(fabsf(_mm_cvtss_f32(_mm_rsqrt_ss(_mm_set1_ps(four))) - 0.5F) < 0.001F);
  SCALAR(_MM_GET_ROUNDING_MODE() + 1);
  for (size_t line = 0; line < sizeof digests / sizeof *digests; line++)
    if (digests[line])
      printf("%zu %llx\n", line, (unsigned long long)digests[line]);
  return 0;
}
#pragma clang attribute pop
