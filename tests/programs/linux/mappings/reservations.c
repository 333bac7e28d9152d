// Huge reservations that are committed later, guard pages, and the faults that they are there for.
#define _GNU_SOURCE
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <tine.h>
#include <unistd.h>

enum { PAGE = 4096, BOTH = PROT_READ | PROT_WRITE, ZEROS = MAP_PRIVATE | MAP_ANONYMOUS };

static _Alignas(PAGE) char settings[2 * PAGE];

static int commits_later(void) {
  const size_t size = (size_t)256 << 30, far = size / 2;
  char *arena = mmap(NULL, size, PROT_NONE, ZEROS | MAP_NORESERVE, -1, 0);
  for (size_t i = 0; i < 100; i++) {
    mprotect(arena + i * PAGE, PAGE, BOTH);
    arena[i * PAGE] = 1;
  }
  mmap(arena + far, PAGE, BOTH, ZEROS | MAP_FIXED, -1, 0);
  arena[far + tine_range(0, PAGE + 1, "at")] = 1; // finding: out-of-bounds
  madvise(arena, size, MADV_DONTNEED);
  return arena[PAGE] + munmap(arena, size);
}

int main(void) {
  char *block;
  switch (tine_range(0, 6, "case")) {
  case 0: return commits_later();
  case 1:
    mprotect(settings + PAGE, PAGE, PROT_READ);
    return settings[tine_range(0, PAGE + 1, "at")] = 1; // finding: read-only-write
  case 2:
    block = aligned_alloc(PAGE, 2 * PAGE);
    memset(block, 0, 2 * PAGE);
    mprotect(block, PAGE, PROT_NONE);
    int byte = block[tine_range(PAGE - 1, 2 * PAGE, "at")]; // finding: out-of-bounds
    mprotect(block, PAGE, BOTH);
    free(block);
    return byte;
  case 3: block = sbrk(PAGE); return block[tine_range(0, 2 * PAGE, "at")]; // finding: out-of-bounds
  case 4:
    block = mmap(NULL, PAGE, BOTH, ZEROS, -1, 0);
    munmap(block, PAGE);
    return mmap(block, PAGE, BOTH, ZEROS | MAP_FIXED, -1, 0) == block ? block[1] : 1;
  default:
    mmap((void *)0x30000000, PAGE, BOTH, ZEROS | MAP_FIXED, -1, 0);
    munmap((void *)0x30000000, PAGE);
    return *(char *)0x30000000; // finding: use-after-free
  }
}
