// Interpolates in a calibration table whose points are inputs.
#include <klee/klee.h>

int main(void) {
  unsigned char xs[4], ys[4], x;
  klee_make_symbolic(xs, sizeof xs, "xs");
  klee_make_symbolic(ys, sizeof ys, "ys");
  klee_make_symbolic(&x, 1, "x");
  for (int i = 0; i < 3; i++) {
    if (xs[i] >= xs[i + 1] || ys[i] > ys[i + 1])
      return 0;
    if (x < xs[i] || x > xs[i + 1])
      continue;
    int y = ys[i] + (ys[i + 1] - ys[i]) * (x - xs[i]) / (xs[i + 1] - xs[i]);
    klee_assert(y >= ys[i] && y <= ys[i + 1]);
  }
  return 1;
}
