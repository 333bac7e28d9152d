// A loop with a condition and a product that do not change in it, for passes to hoist.
#include <tine.h>

enum { SIZE = 12 };

int main(void) {
  unsigned count = (unsigned)tine_range(1, SIZE + 1, "count");
  unsigned gain = (unsigned)tine_range(0, 8, "gain");
  int inverted = tine_int("inverted");
  unsigned levels[SIZE];
  for (unsigned i = 0; i < count; i++)
    if (inverted)
      levels[i] = 100 - (gain * 3 + i);
    else
      levels[i] = gain * 3 + i;
  tine_assert(levels[count - 1] <= 100);
  return 0;
}
