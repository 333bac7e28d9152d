// A point within a triangle splits its area into three.
#include <klee/klee.h>

static int area(const int *a, const int *b, const int *c) {
  int twice = (b[0] - a[0]) * (c[1] - a[1]) - (c[0] - a[0]) * (b[1] - a[1]);
  return twice < 0 ? -twice : twice;
}

int main(void) {
  signed char raw[4][2];
  int points[4][2];
  klee_make_symbolic(raw, sizeof raw, "raw");
  for (int i = 0; i < 8; i++) {
    if (raw[i / 2][i % 2] < -4 || raw[i / 2][i % 2] > 4)
      return 1;
    points[i / 2][i % 2] = raw[i / 2][i % 2];
  }
  int parts = 0;
  for (int i = 0; i < 3; i++)
    parts += area(points[3], points[i], points[(i + 1) % 3]);
  klee_assert(parts >= area(points[0], points[1], points[2]));
  return 0;
}
