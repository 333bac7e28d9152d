// A float fits if its integer part does, and a signed value may not be shifted into its sign.
// variants: -O0 | -m32
#include <stdint.h>
#include <stdio.h>
#include <tine.h>

int main(void) {
  volatile double low = -2147483648.9, high = 2147483647.9, fraction = -0.9, nan = 0.0 / 0.0;
  volatile float least = -2147483648.0F, end = 2147483648.0F;
  volatile long double wide = -9223372036854775808.5L;
  volatile int64_t sink = 0;
  int n = tine_range(0, 32, "n"), one = 1;
  switch (tine_range(0, 10, "choice")) {
  case 0: sink = (int)(low - 1); break;           // finding: float-cast-overflow
  case 1: sink = (int)end; break;                 // finding: float-cast-overflow
  case 2: sink = (unsigned)(fraction - 1); break; // finding: float-cast-overflow
  case 3: sink = (int64_t)nan; break;             // finding: float-cast-overflow
  case 4: sink = (uint8_t)(n * 9.0); break;       // finding: float-cast-overflow
  case 5: sink = one << n; break;                 // finding: signed-overflow
  case 6: sink = (n - 1) << 1; break;             // finding: signed-overflow
  case 7: sink = (uint8_t)(n * 8) << 24; break;   // finding: signed-overflow
  case 8: sink = ((unsigned)one << n) + ((unsigned)(n - 1) << 1) + (n << 26); break;
  default:
    printf("%d %d %u %d %lld\n", (int)low, (int)high, (unsigned)fraction, (int)least,
           (long long)wide);
  }
  return 0;
}
