// Adding and then subtracting numbers of six 32-bit limbs, with branches on each carry.
#include <klee/klee.h>
#define N 6
int main(void) {
  unsigned a[N], b[N], sum[N], carry = 0, borrow = 0;
  klee_make_symbolic(a, sizeof a, "a");
  klee_make_symbolic(b, sizeof b, "b");
  for (int i = 0; i < N; i++) {
    sum[i] = a[i] + b[i] + carry;
    if (sum[i] < a[i] || (carry && sum[i] == a[i]))
      carry = 1;
    else
      carry = 0;
  }
  for (int i = 0; i < N; i++) {
    if (sum[i] - b[i] - borrow != a[i])
      klee_abort();
    if (sum[i] < b[i] || (borrow && sum[i] == b[i]))
      borrow = 1;
    else
      borrow = 0;
  }
  return borrow;
}
