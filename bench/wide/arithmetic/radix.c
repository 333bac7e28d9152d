// Prints a number in any base, and reads it back.
#include <klee/klee.h>

int main(void) {
  unsigned short number;
  unsigned char base, digits[16];
  int length = 0;
  klee_make_symbolic(&number, sizeof number, "number");
  klee_make_symbolic(&base, 1, "base");
  if (base < 5 || base > 16)
    return 0;
  for (unsigned rest = number; rest; rest /= base)
    digits[length++] = "0123456789abcdef"[rest % base];
  unsigned back = 0;
  while (length--)
    back = back * base + (digits[length] <= '9' ? digits[length] - '0' : digits[length] - 'a' + 10);
  klee_assert(back == number);
  return 1;
}
