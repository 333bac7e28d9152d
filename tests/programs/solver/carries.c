// Subtracting undoes adding on numbers of several limbs, and a carry can run through them all.
#include <stdlib.h>
#include <tine.h>

enum { LIMBS = 3 };

int main(void) {
  unsigned a[LIMBS], b[LIMBS], sum[LIMBS], carry = 0, borrow = 0, any = 0;
  tine_make_symbolic(a, sizeof a, "a");
  tine_make_symbolic(b, sizeof b, "b");
  for (int i = 0; i < LIMBS; i++) {
    sum[i] = a[i] + b[i] + carry;
    carry = sum[i] < a[i] || (carry && sum[i] == a[i]);
    any |= sum[i];
  }
  for (int i = 0; i < LIMBS; i++) {
    if (sum[i] - b[i] - borrow != a[i])
      abort();
    borrow = sum[i] < b[i] || (borrow && sum[i] == b[i]);
  }
  if (carry && !any)
    abort(); // finding: abort
  return 0;
}
