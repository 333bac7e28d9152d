// fmaf without a change of rounding mode, which musl's needs.
#include "libc/floats/environment.h"
#include <math.h>
#include <stdint.h>

// The product is exact as a double. The sum is rounded to the neighbour whose last bit is odd,
// which cannot be taken for a tie when it is rounded again, to a float.
float fmaf(float x, float y, float z) {
  double product = (double)x * y;
  double sum = product + z;
  if (__float_environment.modes[UNIT_SSE] % 4) // rounding twice in one direction does no harm
    return (float)sum;
  double z_part = sum - product;
  double error = (product - (sum - z_part)) + (z - z_part);
  uint64_t bits = __builtin_bit_cast(uint64_t, sum);
  if (__builtin_islessgreater(error, 0) && bits % 2 == 0)
    bits += (error < 0) == (sum < 0) ? 1 : -1;
  return (float)__builtin_bit_cast(double, bits);
}
