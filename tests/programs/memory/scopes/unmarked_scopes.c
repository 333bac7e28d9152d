// Locals whose scope clang does not mark live as long as C says.
// variants: -O0 | -O2 | -m32
#include <stdio.h>
#include <string.h>
#include <tine.h>

static void finish(int **count) { printf("%d ", ++**count); }

int main(void) {
  int n = tine_range(1, 3, "n"), outer[2] = {1, 2}, *at, sum = 0;
  {
    int varying[n];
    memcpy(varying, (int[]){7}, sizeof(int));
    sum += varying[0];
  }
  if ((at = &(int){n}))
    sum += *at;
  for (int i = 0; at = &(int){i}, i < 2; i += *at + 1)
    sum += *at;
  for (int i = 0; i < 2; i++) {
    __attribute__((cleanup(finish))) int *count = &(int){i};
    if (i == n)
      continue;
    sum += *count;
  }
  printf("%d\n", sum + outer[n - 1]);
  return 0;
}
