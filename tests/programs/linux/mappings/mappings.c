// Mappings of memory and of files.
// variants: -O0 | -m32
// paths: 1
#include "../observe.h"
#include <stdlib.h>
#include <sys/mman.h>

int main(void) {
  char **memory = mmap(NULL, 5000, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  SEE((unsigned long)memory % 4096 + ((char *)memory)[8191]);
  memory[0] = strdup("kept");
  memory = mremap(memory, 5000, 20000, MREMAP_MAYMOVE);
  puts(memory[0]);
  free(memory[0]);
  SEE(munmap(memory, 20000));

  int file = open("f", O_RDWR | O_CREAT, 0600);
  SEE(write(file, "abcd", 4));
  char *private = mmap(NULL, 4, PROT_READ | PROT_WRITE, MAP_PRIVATE, file, 0);
  private[0] = 'P';
  char *shared = mmap(NULL, 4, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  shared[1] = 'S';
  SEE(pwrite(file, "W", 1, 2));
  printf("%s %s\n", private, shared);
  SEE(munmap(shared, 4));
  read_some(open("f", O_RDONLY), 8);
  SEE(mmap(NULL, 0, PROT_READ, MAP_PRIVATE, file, 0));
  SEE(mmap(NULL, 4, PROT_READ, MAP_PRIVATE, 0, 0));
  SEE(mmap(NULL, 4, PROT_WRITE, MAP_SHARED, open("f", O_RDONLY), 0));
  // A mapping that is left is no leak, nor is what it points to.
  static char **table;
  table = mmap(NULL, 1, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  table[0] = strdup("reachable");
  return mprotect(table, 1, PROT_READ);
}
