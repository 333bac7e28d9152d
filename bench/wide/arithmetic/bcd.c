// Adds two decimal strings, and compares the sum with binary arithmetic.
#include <klee/klee.h>

enum { DIGITS = 6 };

static int value(const char *digits, int count) {
  int total = 0;
  for (int i = 0; i < count; i++)
    total = total * 10 + digits[i] - '0';
  return total;
}

int main(void) {
  char a[DIGITS], b[DIGITS], sum[DIGITS + 1];
  int carry = 0;
  klee_make_symbolic(a, sizeof a, "a");
  klee_make_symbolic(b, sizeof b, "b");
  for (int i = DIGITS - 1; i >= 0; i--) {
    if (a[i] < '0' || a[i] > '9' || b[i] < '0' || b[i] > '9')
      return 1;
    int digit = a[i] - '0' + b[i] - '0' + carry;
    carry = digit / 10;
    sum[i + 1] = '0' + digit % 10;
  }
  sum[0] = '0' + carry;
  klee_assert(value(sum, DIGITS + 1) == value(a, DIGITS) + value(b, DIGITS));
  return 0;
}
