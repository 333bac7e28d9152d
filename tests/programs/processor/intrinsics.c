// The intrinsics after SSE2 give what the processor gives. tests/machine tries each instruction on
// many values; this is for the way from C to those.
// variants: -O0 | -O2 | -m32
// options: --cflag=-march=haswell --cflag=-maes --cflag=-madx
#include <immintrin.h>
#include <stdint.h>
#include <stdio.h>
#include <tine.h>

static void show(int line, const void *bytes, size_t count) {
  uint32_t digest = 0;
  for (size_t i = 0; i < count; i++)
    digest = digest * 31 + ((const uint8_t *)bytes)[i];
  printf("%d %08x\n", line, digest);
}

#define ONE(value) show(__LINE__, (__typeof__(value)[]){value}, sizeof(value))
#define TWO(a, b) ONE(a), ONE(b)

static void narrow(__m128i a, __m128i b) {
  TWO(_mm_shuffle_epi8(a, b), _mm_sign_epi16(a, b));
  TWO(_mm_hadds_epi16(a, b), _mm_hsub_epi32(a, b));
  TWO(_mm_maddubs_epi16(a, b), _mm_mulhrs_epi16(a, b));
  TWO(_mm_blendv_epi8(a, b, a), _mm_packus_epi32(a, b));
  TWO(_mm_minpos_epu16(a), _mm_mpsadbw_epu8(a, b, 5));
  TWO(_mm_testz_si128(a, b), _mm_testnzc_si128(a, b));
  TWO(_mm_cmpistri(a, b, _SIDD_CMP_RANGES), _mm_cmpistrm(a, b, _SIDD_UNIT_MASK));
  TWO(_mm_cmpestri(a, 3, b, 9, _SIDD_CMP_EQUAL_EACH), _mm_cmpestrc(a, 5, a, 16, 12));
  TWO(_mm_clmulepi64_si128(a, b, 0x10), _mm_aeskeygenassist_si128(a, 0x1b));
  TWO(_mm_aesenclast_si128(_mm_aesenc_si128(a, b), a), _mm_aesimc_si128(a));
  TWO(_mm_aesdeclast_si128(_mm_aesdec_si128(a, b), a), _mm_lddqu_si128(&a));
  ONE(_mm_maddubs_pi16(_mm_movepi64_pi64(a), _mm_movepi64_pi64(b)));
}

static void wide(__m256i a, __m256i b, const int *table) {
  TWO(_mm256_shuffle_epi8(a, b), _mm256_permutevar8x32_epi32(a, b));
  TWO(_mm256_packs_epi16(a, b), _mm256_sad_epu8(a, b));
  TWO(_mm256_madd_epi16(a, b), _mm256_avg_epu8(a, b));
  __m256i small = _mm256_srli_epi32(b, 29);
  TWO(_mm256_sllv_epi32(a, small), _mm256_srav_epi32(a, b));
  TWO(_mm256_movemask_epi8(a), _mm256_testc_si256(a, b));
  TWO(_mm256_i32gather_epi32(table, small, 4), _mm256_maskload_epi32(table, a));
  _mm256_maskstore_epi64((long long *)&b, a, a);
  _mm256_zeroupper();
  ONE(b);
}

static void floats(__m256i integers) {
  __m256 a = _mm256_cvtepi32_ps(integers) / 9e6F, b = _mm256_permute_ps(a, 0x1b);
  TWO(_mm256_round_ps(a, _MM_FROUND_FLOOR), _mm256_cvtps_epi32(a));
  TWO(_mm256_dp_ps(a, b, 0xf3), _mm256_hadd_ps(a, b));
  TWO(_mm256_addsub_ps(a, b), _mm256_max_ps(a, b));
  TWO(_mm256_cmp_ps(a, b, _CMP_NGE_UQ), _mm256_movemask_ps(a));
  TWO(_mm256_permutevar_ps(a, integers), _mm256_blendv_ps(a, b, a));
  TWO(_mm256_fmadd_ps(a, b, a), _mm256_fmaddsub_ps(a, b, a));
  ONE(_mm256_cvtph_ps(_mm256_cvtps_ph(a, _MM_FROUND_TO_ZERO)));
}

static void scalars(uint32_t a, uint32_t b) {
  TWO(_pext_u32(a, b), _pdep_u32(a, b));
  TWO(_bzhi_u32(a, b % 40), _bextr_u32(a, b % 32, 9));
  TWO(_mm_crc32_u8(a, (uint8_t)b), _mm_crc32_u32(a, b));
  TWO(_addcarry_u32(1, a, ~b, &a), _subborrow_u32(1, b, a, &b));
  TWO(a, b);
}

int main(void) {
  union {
    __m256i wide[2];
    __m128i narrow[2];
    uint32_t words[16];
  } in;
  for (uint32_t i = 0, word = 1; i < 16; i++)
    in.words[i] = word = word * 0x9e3779b1 + 0x7f4a7c15;
  floats(in.wide[0]);
  in.words[1] ^= (uint32_t)tine_range(0x91, 0x99, "input") << 8;
  narrow(in.narrow[0], in.narrow[1]);
  wide(in.wide[0], in.wide[1], (const int *)in.words);
  scalars(in.words[0], in.words[1]);
}
