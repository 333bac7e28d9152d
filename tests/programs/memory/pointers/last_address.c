// The last bytes of the address space are in no object, although their end wraps round to zero.
// variants: -O0 | -m32
#include <sys/mman.h>

int main(void) {
  char *volatile failed = MAP_FAILED;
  return *failed; // finding: out-of-bounds
}
