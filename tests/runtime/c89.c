/* Both harness headers, with their macros, must compile as strict C89 with no other header. */
#include <klee/klee.h>
#include <tine.h>

int main(void) {
  uint8_t byte;
  TINE_SYMBOLIC(byte);
  tine_assume(byte);
  klee_assert(byte != 0);
  return 0;
}
