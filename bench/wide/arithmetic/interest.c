// Compounds a balance in cents, with a guard against overflow.
#include <klee/klee.h>

int main(void) {
  long balance;
  unsigned short rate;
  klee_make_symbolic(&balance, sizeof balance, "balance");
  klee_make_symbolic(&rate, sizeof rate, "rate");
  if (balance < 0 || balance > 1000000000 || rate > 2000)
    return 0;
  for (int year = 0; year < 3; year++) {
    long next = balance + (balance * rate + 5000) / 10000;
    klee_assert(next >= balance);
    if (next > 2 * balance)
      return 2;
    balance = next;
  }
  return 1;
}
