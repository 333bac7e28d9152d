// Poison that is frozen, or that an optimiser gives to an unused parameter, loses no path.
// variants: -O0 | -O2
#include <tine.h>

__attribute__((noinline)) int first(int used, int unused) {
  (void)unused;
  return used;
}

__attribute__((optnone)) int main(void) {
  int x = tine_int("x");
  (void)__builtin_nondeterministic_value(x);
  tine_assert(first(x, 1) != 7); // finding: assertion
  return 0;
}
