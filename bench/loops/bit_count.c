// Counts set bits in two ways: loops that end on a symbolic value and not on a counter.
#include <tine.h>

static int count_by_shifting(unsigned bits) {
  int count = 0;
  for (; bits; bits >>= 1)
    count += (int)(bits & 1);
  return count;
}

static int count_by_clearing(unsigned bits) {
  int count = 0;
  for (; bits; bits &= bits - 1)
    count++;
  return count;
}

int main(void) {
  unsigned bits = (unsigned)tine_range(0, 1 << 10, "bits");
  tine_assert(count_by_shifting(bits) == count_by_clearing(bits));
  return 0;
}
