// Merging must not turn a value that each path knew into a lost one.
// options: --enable merge
#include <klee/klee.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
  int x = klee_int("x"), size = 8;
  double rate = 0.25;
  if (x > 3)
    rate = 1.5;
  if (x & 64)
    size = 100000;
  free(malloc(size));
  printf("%.2f\n", rate);
  return 0;
}
