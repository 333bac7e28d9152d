// Solves two linear equations by Cramer's rule, and checks a whole solution.
#include <klee/klee.h>

int main(void) {
  int m[6];
  klee_make_symbolic(m, sizeof m, "m");
  for (int i = 0; i < 6; i++)
    klee_assume((m[i] >= -7) & (m[i] <= 7));
  int determinant = m[0] * m[3] - m[1] * m[2];
  if (determinant == 0)
    return 0;
  int x = m[4] * m[3] - m[1] * m[5], y = m[0] * m[5] - m[4] * m[2];
  if (x % determinant || y % determinant)
    return 1;
  klee_assert(m[0] * (x / determinant) + m[1] * (y / determinant) == m[4]);
  return 2;
}
