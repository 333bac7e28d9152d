// Fourier transforms and a product of matrices, with libm's functions.
#include <math.h>
#include <stdlib.h>

enum { POINTS = 4096, SIDE = 300 };

struct complex {
  float re, im;
};

static struct complex times(struct complex a, struct complex b) {
  return (struct complex){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

static void transform(struct complex *to, const struct complex *from, int count, int stride) {
  if (count == 1) {
    *to = *from;
    return;
  }
  transform(to, from, count / 2, 2 * stride);
  transform(to + count / 2, from + stride, count / 2, 2 * stride);
  for (int i = 0; i < count / 2; i++) {
    double angle = -2 * M_PI * i / count;
    struct complex even = to[i],
                   odd = times(to[i + count / 2], (struct complex){cos(angle), sin(angle)});
    to[i] = (struct complex){even.re + odd.re, even.im + odd.im};
    to[i + count / 2] = (struct complex){even.re - odd.re, even.im - odd.im};
  }
}

int main(void) {
  static struct complex wave[POINTS], spectrum[POINTS];
  static double a[SIDE][SIDE], b[SIDE][SIDE], product[SIDE][SIDE];
  double power = 0;
  for (int round = 0; round < 150; round++) {
    for (int i = 0; i < POINTS; i++)
      wave[i].re = exp(-i / 1000.0) * pow(1 + round, 0.3) + log(1 + i % 7);
    transform(spectrum, wave, POINTS, 1);
    power += hypot(spectrum[round].re, spectrum[round].im);
  }
  for (int i = 0; i < SIDE * SIDE; i++)
    a[i / SIDE][i % SIDE] = b[i % SIDE][i / SIDE] = floor(i * 0.37) / power;
  for (int i = 0; i < SIDE; i++)
    for (int j = 0; j < SIDE; j++)
      for (int k = 0; k < SIDE; k++)
        product[i][j] += a[i][k] * b[k][j];
  if (!(product[7][9] > 0))
    __builtin_trap();
}
