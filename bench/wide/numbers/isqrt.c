// A digit-by-digit square root is the floor of the true one.
#include <klee/klee.h>
#include <stdint.h>

enum { BITS = 20 };

int main(void) {
  uint32_t n, root = 0;
  klee_make_symbolic(&n, sizeof n, "n");
  if (n >> BITS)
    return 1;
  uint32_t rest = n;
  for (uint32_t bit = 1u << (BITS - 2); bit; bit >>= 2) {
    if (rest >= root + bit) {
      rest -= root + bit;
      root = (root >> 1) + bit;
    } else
      root >>= 1;
  }
  klee_assert(root * root <= n && n < (root + 1) * (root + 1));
  return 0;
}
