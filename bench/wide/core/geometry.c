// Do two segments with small symbolic ends cross?
#include <klee/klee.h>
static int turn(const signed char *a, const signed char *b, const signed char *c) {
  int cross = (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
  if (cross > 0)
    return 1;
  if (cross < 0)
    return -1;
  return 0;
}
int main(void) {
  signed char p[4][2];
  klee_make_symbolic(p, sizeof p, "p");
  for (int i = 0; i < 8; i++)
    klee_assume((p[i / 2][i % 2] & ~7) == 0);
  return turn(p[0], p[1], p[2]) * turn(p[0], p[1], p[3]) < 0 &
         turn(p[2], p[3], p[0]) * turn(p[2], p[3], p[1]) < 0;
}
