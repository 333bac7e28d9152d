// Accesses in assembly are checked, and so are the pointers that it hands back.
// variants: -O0 | -O2
// replay: no
#include <stdint.h>
#include <stdlib.h>
#include <tine.h>

int main(void) {
  long *words = calloc(4, sizeof *words), *moved, value = 0, count = tine_range(1, 6, "count");
  switch (tine_range(0, 5, "part")) {
  case 0:
    __asm__ volatile("1: add -8(%2,%1,8), %0; dec %1; jnz 1b" // finding: out-of-bounds
                     : "+&r"(value), "+&r"(count)
                     : "r"(words)
                     : "memory");
    break;
  case 1:
    __asm__("lea -8(%1,%2,8), %0" : "=r"(moved) : "r"(words), "r"(count));
    value = *moved; // finding: out-of-bounds
    break;
  case 2:
    free(words);
    __asm__ volatile("lock incq %0" : "+m"(*words)); // finding: use-after-free
    return 0;
  case 3:
    count--;
    __asm__ volatile("cqo; idiv %1" : "+a"(value) : "c"(count) : "dx"); // finding: division-by-zero
    break;
  default: __asm__ volatile("ud2"); // finding: abort
  }
  free(words);
  return value != 0;
}
