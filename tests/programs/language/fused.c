// clang fuses a product with a sum where the target has an instruction for it.
// replay: no
#include <tine.h>

__attribute__((target("fma"))) static double fused(double a, double b, double c) {
  return a * b + c;
}

static double rounded(double a, double b, double c) { return a * b + c; }

int main(void) {
  tine_assert(fused(0.1, 10, -1) == 0x1p-54);
  tine_assert(rounded(0.1, 10, -1) == 0);
  return 0;
}
