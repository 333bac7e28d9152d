// Two loops with one symbolic bound. With -DFUSED they are one, which halves the tests of the
// bound.
#include <tine.h>

int main(void) {
  int days = tine_range(2, 52, "days");
  int wages = 0, rent = 0;
#ifdef FUSED
  for (int day = 0; day < days; day++) {
    wages += 7;
    rent += 2;
  }
#else
  for (int day = 0; day < days; day++)
    wages += 7;
  for (int day = 0; day < days; day++)
    rent += 2;
#endif
  tine_assert(wages - rent == 5 * days);
  return 0;
}
