// A 2x2 matrix of small entries satisfies its own characteristic equation.
#include <klee/klee.h>

enum { BOUND = 5 };

int main(void) {
  signed char m[2][2];
  klee_make_symbolic(m, sizeof m, "m");
  for (int i = 0; i < 4; i++)
    if (m[i / 2][i % 2] < -BOUND || m[i / 2][i % 2] > BOUND)
      return 1;
  int determinant = m[0][0] * m[1][1] - m[0][1] * m[1][0];
  if (determinant == 0)
    return 2;
  int trace = m[0][0] + m[1][1];
  for (int i = 0; i < 2; i++)
    for (int j = 0; j < 2; j++) {
      int sum = 0;
      for (int k = 0; k < 2; k++)
        sum += m[i][k] * m[k][j];
      klee_assert(sum == trace * m[i][j] - (i == j ? determinant : 0));
    }
  return 0;
}
