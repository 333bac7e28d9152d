// A split loses nothing, and keeps its operand's type and a pointer's object.
// variants: -O0 | -m32
// paths: 12
#include <stdio.h>
#include <tine.h>

int main(void) {
  signed char small;
  int table[2] = {10, 20};
  float halves[2] = {0.5F, 1.5F};
  TINE_SYMBOLIC(small);
  tine_assume((small >= -2) & (small <= 0));
  int number = tine_split(small);
  int *pointer = tine_split(table + tine_range(0, 2, "index"));
  float real = tine_split(halves[tine_range(0, 2, "half")]);
  tine_assert(!tine_is_symbolic((size_t)number) && !tine_is_symbolic((size_t)*pointer));
  printf("%d %d %g\n", number, *pointer, real);
  return 0;
}
