// Only the lanes that a mask chooses are accessed, and those are checked.
// options: --cflag=-mavx2
// replay: no
#include <immintrin.h>
#include <tine.h>

int main(void) {
  int table[5] = {0}, count = tine_range(0, 7, "count");
  __m256i lanes = _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7);
  _mm256_maskstore_epi32(table, _mm256_cmpgt_epi32(_mm256_set1_epi32(5), lanes), lanes);
  tine_assert(table[4] == 4);
  __m256i mask = _mm256_cmpgt_epi32(_mm256_set1_epi32(count), lanes);
  return _mm256_maskload_epi32(table, mask)[0] != 0; // finding: out-of-bounds
}
