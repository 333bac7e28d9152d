// Hot code runs at full speed between guard pages, and still meets them.
#include <sys/mman.h>

enum { PAGE = 4096, PAGES = 64 };

int main(void) {
  char *arena = mmap(0, (PAGES + 2) * PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(arena + PAGE, PAGES * PAGE, PROT_READ | PROT_WRITE);
  for (int round = 0;; round++) {
    if (round == 20)
      mprotect(arena + PAGES * PAGE, PAGE, PROT_READ);
    for (int i = PAGE; i < (PAGES + 1) * PAGE; i++)
      arena[i] ^= 1; // finding: read-only-write
  }
}
