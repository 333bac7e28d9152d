// A mapping is checked as any object is.
// replay: no
#include <stddef.h>
#include <sys/mman.h>
#include <tine.h>

int main(void) {
  char *memory = mmap(NULL, 10, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  switch (tine_range(0, 3, "choice")) {
  case 0: return memory[4096]; // finding: out-of-bounds
  case 1: return *memory = 1;  // finding: read-only-write
  default: munmap(memory, 10);
  }
  return *memory; // finding: use-after-free
}
