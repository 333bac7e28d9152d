// Printing a number in decimal and parsing it gives the number back.
#include <klee/klee.h>

enum { BOUND = 100000 };

int main(void) {
  int number, parsed = 0;
  char text[12], *at = text + sizeof text;
  klee_make_symbolic(&number, sizeof number, "number");
  if (number <= -BOUND || number >= BOUND)
    return 1;
  unsigned rest = number < 0 ? -number : number;
  *--at = 0;
  do
    *--at = '0' + rest % 10;
  while (rest /= 10);
  if (number < 0)
    *--at = '-';
  int sign = 1;
  if (*at == '-') {
    sign = -1;
    at++;
  }
  for (; *at >= '0' && *at <= '9'; at++)
    parsed = parsed * 10 + (*at - '0');
  klee_assert(!*at && sign * parsed == number);
  return 0;
}
