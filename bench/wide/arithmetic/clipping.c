// Cohen and Sutherland's clipping leaves a line within the window.
#include <klee/klee.h>

enum { LOW = 16, HIGH = 47 };

static int code(int x, int y) {
  return (x < LOW) | (x > HIGH) << 1 | (y < LOW) << 2 | (y > HIGH) << 3;
}

int main(void) {
  unsigned char raw[4];
  klee_make_symbolic(raw, sizeof raw, "raw");
  int x[2] = {raw[0] & 63, raw[1] & 63}, y[2] = {raw[2] & 63, raw[3] & 63};
  for (int round = 0; round < 2; round++) {
    int a = code(x[0], y[0]), b = code(x[1], y[1]), end = 0;
    if (!(a | b) || a & b)
      break;
    if (!a) {
      end = 1;
      a = b;
    }
    if (a & 3) {
      int edge = a & 1 ? LOW : HIGH;
      y[end] = y[0] + (y[1] - y[0]) * (edge - x[0]) / (x[1] - x[0]);
      x[end] = edge;
    } else {
      int edge = a & 4 ? LOW : HIGH;
      x[end] = x[0] + (x[1] - x[0]) * (edge - y[0]) / (y[1] - y[0]);
      y[end] = edge;
    }
    klee_assert(x[end] >= 0 && x[end] < 64 && y[end] >= 0 && y[end] < 64);
  }
  return 0;
}
