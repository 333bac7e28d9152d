// With no error function to call, abort() is a finding as usual.
#include <stdlib.h>

unsigned char __VERIFIER_nondet_uchar(void);

int main(void) {
  if (__VERIFIER_nondet_uchar() == 200)
    abort(); // finding: abort
  return 0;
}
