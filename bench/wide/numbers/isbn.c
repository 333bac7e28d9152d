// Swapping two unequal digits of an ISBN breaks its check.
#include <klee/klee.h>

static int is_valid(const unsigned char *digits) {
  int sum = 0;
  for (int i = 0; i < 10; i++)
    sum += (10 - i) * digits[i];
  return sum % 11 == 0;
}

int main(void) {
  unsigned char digits[10], at;
  klee_make_symbolic(digits, sizeof digits, "digits");
  klee_make_symbolic(&at, 1, "at");
  for (int i = 0; i < 10; i++)
    klee_assume(digits[i] < 10);
  if (at > 8 || !is_valid(digits) || digits[at] == digits[at + 1])
    return 0;
  unsigned char kept = digits[at];
  digits[at] = digits[at + 1];
  digits[at + 1] = kept;
  klee_assert(!is_valid(digits));
  return 1;
}
