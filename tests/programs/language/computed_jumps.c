// A jump through a table takes no stack, however long the chain, and the paths are as with calls.
// variants: -O0 | -O2 | -m32
#include <stdio.h>
#include <tine.h>

typedef int step(int left, int sum);
static step count_down, skip_one;
static step *const steps[] = {count_down, skip_one};

static int count_down(int left, int sum) {
  int kept[2] = {left & 3, sum & 1023};
  if (left <= 0)
    return sum;
  __attribute__((musttail)) return steps[left % 3 == 0](left - 1, kept[0] + kept[1]);
}

static int skip_one(int left, int sum) {
  __attribute__((musttail)) return count_down(left - 1, sum);
}

static int evenly_spaced(long long value) {
  switch (value) {
  case 8: return 1;
  case 12: return 2;
  case 16: return 3;
  case 20: return 4;
  default: return 0;
  }
}

int main(void) {
  static const long long far[] = {-8, -1, 8 + (1LL << 32), 8 + (1LL << 62)};
  printf("%d\n", count_down(600000, 0));
  for (int i = 0; i < 28; i++)
    printf("%d", evenly_spaced(i < 24 ? i : far[i - 24]));
  printf(" %d\n", count_down(tine_range(0, 4, "left"), 5));
  return 0;
}
