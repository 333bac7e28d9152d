#include <assert.h>

static void reach_error(void) { assert(0); }

int main(void) {
  if (__VERIFIER_nondet_char() == -3) // not declared, as in old tasks
    reach_error();                    // finding: assertion
  return 0;
}
