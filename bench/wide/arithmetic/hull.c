// The monotone chain's lower hull has no point under it.
#include <klee/klee.h>

enum { POINTS = 5 };
struct point {
  int x, y;
};

static int cross(struct point o, struct point a, struct point b) {
  return (a.x - o.x) * (b.y - o.y) - (a.y - o.y) * (b.x - o.x);
}

int main(void) {
  unsigned char raw[POINTS][2];
  struct point points[POINTS], hull[POINTS];
  klee_make_symbolic(raw, sizeof raw, "raw");
  for (int i = 0, x = 0; i < POINTS; i++) {
    x += 1 + (raw[i][0] & 3);
    points[i] = (struct point){x, raw[i][1] & 15};
  }
  int count = 0;
  for (int i = 0; i < POINTS; i++) {
    while (count >= 2 && cross(hull[count - 2], hull[count - 1], points[i]) <= 0)
      count--;
    hull[count++] = points[i];
  }
  for (int i = 0; i + 1 < count; i++)
    for (int j = 0; j < POINTS; j++)
      klee_assert(cross(hull[i], hull[i + 1], points[j]) >= 0);
  return 0;
}
