// An access must be to a page that is mapped, that allows it, and that is within the file.
// variants: -DKIND=MAP_SHARED | -DKIND=MAP_PRIVATE | -DKIND=MAP_SHARED -m32
#define _GNU_SOURCE
#include <fcntl.h>
#include <stddef.h>
#include <sys/mman.h>
#include <tine.h>
#include <unistd.h>

enum { PAGE = 4096, BOTH = PROT_READ | PROT_WRITE };

static int use_file(int choice) {
  int file = open("data", O_RDWR | O_CREAT, 0600);
  ftruncate(file, PAGE + 1);
  char *other = mmap(NULL, PAGE, BOTH, KIND, file, 0);
  char *memory = mmap(NULL, 4 * PAGE, BOTH, KIND, file, 0);
  memory[2 * PAGE - 1] = 1; // the last page is usable to its end
  switch (choice) {
  case 0: return memory[2 * PAGE]; // finding: out-of-bounds
  case 1:
    ftruncate(file, 3 * PAGE);
    memory[3 * PAGE - 1] = 1;
    return memory[tine_range(0, 4, "page") * PAGE];    // finding: out-of-bounds
  case 2: ftruncate(file, 1); return memory[PAGE] = 1; // finding: out-of-bounds
  case 3:
    munmap(memory, 4 * PAGE);
    other[0] = 1;
    return memory[0]; // finding: use-after-free
  default:
    mremap(memory, 4 * PAGE, PAGE, 0);
    memory[0] = 1;
    return memory[PAGE]; // finding: use-after-free
  }
}

static int use_zeros(int choice) {
  char *memory = mmap(NULL, 3 * PAGE, BOTH, KIND | MAP_ANONYMOUS, -1, 0);
  memory[PAGE] = 1;
  switch (choice) {
  case 0: return memory[3 * PAGE]; // finding: out-of-bounds
  case 1:
    mprotect(memory + PAGE, PAGE, PROT_READ);
    memory[0] = memory[2 * PAGE] = memory[PAGE];
    return memory[PAGE] = 2; // finding: read-only-write
  case 2:
    mprotect(memory, PAGE, PROT_NONE);
    memory[PAGE] = 2;
    return memory[PAGE - 1]; // finding: out-of-bounds
  case 3:
    munmap(memory + PAGE, PAGE);
    memory[0] = memory[2 * PAGE];
    return memory[PAGE];                                // finding: use-after-free
  case 4: munmap(memory, 3 * PAGE); return *memory = 1; // finding: use-after-free
  default:
    mremap(memory, 3 * PAGE, 64 * PAGE, MREMAP_MAYMOVE);
    return *memory; // finding: use-after-free
  }
}

int main(void) {
  int choice = tine_range(0, 11, "choice");
  return choice < 5 ? use_file(choice) : use_zeros(choice - 5);
}
