// A function of nine paths, called on N separate inputs.
#include <assert.h>
#include <tine.h>

#ifndef N
#define N 20
#endif

static int grade(const unsigned char *pair, int *odd) {
  int points = 0;
  for (int i = 0; i < 2; i++)
    if (pair[i] >= 'a')
      points += 2;
    else if (pair[i] >= 'A')
      points += 1;
  *odd = points & 1;
  return points;
}

int main(void) {
  unsigned char input[N][2];
  TINE_SYMBOLIC(input);
  int total = 0, odd;
  for (int i = 0; i < N; i++)
    total += grade(input[i], &odd);
  assert(total + odd <= 4 * N);
  return 0;
}
