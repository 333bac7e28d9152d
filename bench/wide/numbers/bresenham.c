// A rasterised line ends at its far point and stays within half a pixel of the true one.
#include <klee/klee.h>

enum { LONGEST = 16 };

int main(void) {
  unsigned char dx, dy;
  klee_make_symbolic(&dx, 1, "dx");
  klee_make_symbolic(&dy, 1, "dy");
  if (dx > LONGEST || dy > dx)
    return 1;
  int y = 0, error = 2 * dy - dx;
  for (int x = 1; x <= dx; x++) {
    if (error > 0) {
      y++;
      error -= 2 * dx;
    }
    error += 2 * dy;
    int off = 2 * (y * dx - x * dy);
    klee_assert(-dx <= off && off <= dx);
  }
  klee_assert(y == dy);
  return 0;
}
