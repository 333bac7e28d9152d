// Nothing is left of a division of constants by zero but a poison, so its path is lost.
// verdict: unknown
// incomplete: unsupported
// replay: no
#include <tine.h>

int main(void) {
  const int zero = 0;
  int quotient = 0;
  if (tine_int("divides"))
    quotient = 10 / zero;
  (void)quotient;
  return 0;
}
