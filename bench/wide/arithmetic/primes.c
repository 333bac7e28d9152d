// Trial division factors a number, and the factors multiply back.
#include <klee/klee.h>

int main(void) {
  unsigned number, product = 1;
  klee_make_symbolic(&number, sizeof number, "number");
  if (number < 2 || number > 600)
    return 1;
  unsigned rest = number;
  for (unsigned divisor = 2; divisor * divisor <= rest; divisor++)
    for (; rest % divisor == 0; rest /= divisor)
      product *= divisor;
  klee_assert(product * rest == number);
  return 0;
}
