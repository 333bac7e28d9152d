/* Both harness headers, with their macros, must compile as strict C89 with no other header. */
#include <klee/klee.h>
#include <tine.h>

int main(void) {
  uint8_t byte;
  char buffer[4];
  tine_string(buffer, sizeof buffer, "buffer");
  tine_assume(tine_string_equal(tine_string("text", 3), buffer));
  TINE_SYMBOLIC(byte);
  tine_assume(byte);
  klee_assert(byte != 0);
  return 0;
}
