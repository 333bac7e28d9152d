// A fixed-point controller with saturation, over three symbolic readings.
#include <klee/klee.h>
static int clamp(int x, int limit) {
  if (x > limit)
    return limit;
  if (x < -limit)
    return -limit;
  return x;
}
int main(void) {
  short reading[3];
  int integral = 0, last = 0, drive = 0;
  klee_make_symbolic(reading, sizeof reading, "reading");
  for (int i = 0; i < 3; i++) {
    int error = 1200 - reading[i];
    integral = clamp(integral + error, 5000);
    drive = clamp((error * 37 + integral * 5 + (error - last) * 11) / 64, 2000);
    last = error;
  }
  return drive > 0;
}
