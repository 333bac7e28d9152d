// Each of these branches needs exact IEEE 754 arithmetic to reach; native replay confirms the
// output. variants: -O0 | -O0 --disable=local-search options: --tests=all paths: 7
#include <stdio.h>
#include <tine.h>

int main(void) {
  int which = tine_range(0, 3, "which");
  if (which == 0) {
    float x;
    TINE_SYMBOLIC(x);
    if (x != x)
      return puts("nan"), 1;
    if ((x > 0) & (x * 0.5f == 0))
      return puts("least"), 2;
  } else if (which == 1) {
    int n = tine_int("n");
    if ((double)(float)n - n == 3)
      return puts("rounded"), 3;
  } else {
    long double y;
    TINE_SYMBOLIC(y);
    if ((y > 1) & ((double)y == 1))
      return puts("extended"), 4;
  }
  return 0;
}
