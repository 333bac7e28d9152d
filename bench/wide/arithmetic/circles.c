// Classifies a point against two circles with small signed centres.
#include <klee/klee.h>

static int inside(int x, int y, int cx, int cy, int radius) {
  return (x - cx) * (x - cx) + (y - cy) * (y - cy) <= radius * radius;
}

int main(void) {
  int v[6];
  klee_make_symbolic(v, sizeof v, "v");
  for (int i = 0; i < 6; i++)
    if (v[i] < -10 || v[i] > 10)
      return 0;
  if (inside(v[0], v[1], v[2], v[3], 3) && inside(v[0], v[1], v[4], v[5], 4))
    klee_assert(inside(v[2], v[3], v[4], v[5], 7));
  return 1;
}
