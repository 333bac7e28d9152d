// An overflow of constants that never runs changes nothing about the rest of its file.
// variants: -DATOMIC | -DABSOLUTE | -DWIDE
#include <limits.h>
#include <stdlib.h>
#include <tine.h>

int never(void) { return INT_MAX + 1; }

int main(void) {
  int x = tine_int("x");
#ifdef ATOMIC
  _Atomic int wraps = x;
  wraps++;
#elif defined(WIDE)
  tine_assert((__int128)x * 4 >> 64 <= 0);
#endif
#ifdef ABSOLUTE
#define FAULTY(x) abs(x)
#else
#define FAULTY(x) (-(x))
#endif
  return FAULTY(x) == 1; // finding: signed-overflow
}
