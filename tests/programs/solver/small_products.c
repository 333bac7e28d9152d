// Cross products of small signed numbers: an identity holds, and one extreme value is reached.
#include <stdlib.h>
#include <tine.h>

static int cross(const unsigned char *a, const unsigned char *b, const unsigned char *c) {
  return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
}

int main(void) {
  unsigned char p[4][2];
  tine_make_symbolic(p, sizeof p, "p");
  for (int i = 0; i < 8; i++)
    tine_assume(p[i / 2][i % 2] < 8);
  int whole = cross(p[0], p[1], p[2]);
  if (whole != cross(p[3], p[0], p[1]) + cross(p[3], p[1], p[2]) + cross(p[3], p[2], p[0]))
    abort();
  if (whole == -49 && cross(p[0], p[1], p[3]) == -35)
    abort(); // finding: abort
  return 0;
}
