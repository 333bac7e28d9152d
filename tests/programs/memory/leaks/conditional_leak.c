// An address that is kept on most inputs is still lost on the others.
// variants: -O0 | -O2
#include <stdint.h>
#include <stdlib.h>
#include <tine.h>

uintptr_t kept;

int main(void) {
  int mode = tine_int("mode");
  kept = (uintptr_t)malloc(4) * (mode != 77); // finding: memory-leak
  return 0;
}
