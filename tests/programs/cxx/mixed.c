// with: mixed.part.cc
// options: -std=c99 -std=c++20
#include <stdio.h>
#include <tine.h>

int guarded(int (*function)(int), int argument);
void check_is_small(int number);

static int twice(int number) {
  check_is_small(number);
  return 2 * number;
}

int main(void) { printf("%d\n", guarded(twice, tine_range(4, 6, "number"))); }
