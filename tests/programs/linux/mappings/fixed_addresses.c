// Mappings at chosen addresses, over parts of others, and across several.
// variants: -O0 | -m32
#include "../observe.h"
#include <sys/mman.h>

enum { PAGE = 4096, BOTH = PROT_READ | PROT_WRITE, ZEROS = MAP_PRIVATE | MAP_ANONYMOUS };

static int maps_at(char *address, size_t size, int flags, int file, off_t offset) {
  return mmap(address, size, BOTH, flags, file, offset) == address ? 0 : -1;
}

static void at_constant_addresses(void) {
  char *base = (char *)0x30000000;
  SEE(maps_at(base, PAGE, ZEROS | MAP_FIXED_NOREPLACE, -1, 0));
  SEE(maps_at(base, PAGE, ZEROS | MAP_FIXED_NOREPLACE, -1, 0));
  SEE(maps_at(base + PAGE, PAGE, ZEROS, -1, 0));
  SEE(maps_at(base + 1, PAGE, ZEROS | MAP_FIXED, -1, 0));
  memset(base, 7, 2 * PAGE);
  char *below = mmap(base - PAGE, 2 * PAGE, BOTH, ZEROS | MAP_FIXED, -1, 0);
  SEE(below[PAGE] + below[2 * PAGE]);
  SEE(mremap(base + PAGE, PAGE, 3 * PAGE, 0) == base + PAGE);
  base[4 * PAGE - 1] = 1;
  SEE(munmap(base + 2 * PAGE, PAGE));
  SEE(mprotect(below, 5 * PAGE, PROT_READ));
  SEE(msync(base, 4 * PAGE, MS_SYNC));
  SEE(munmap(below, 9 * PAGE));
  SEE(munmap(base, PAGE));
  SEE(mprotect(base, PAGE, BOTH));
  SEE(maps_at(base, PAGE, ZEROS | MAP_FIXED_NOREPLACE, -1, 0));
  SEE(*base);
}

static void in_a_reservation(void) {
  char *room = mmap(NULL, 4 * PAGE, PROT_NONE, ZEROS, -1, 0);
  int file = memfd_create("ring", 0);
  ftruncate(file, PAGE);
  SEE(maps_at(room, PAGE, MAP_SHARED | MAP_FIXED, file, 0));
  SEE(maps_at(room + PAGE, PAGE, MAP_SHARED | MAP_FIXED, file, 0));
  for (int i = PAGE - 2; i < PAGE + 2; i++)
    room[i] = (char)(i % 100);
  SEE(room[1] + room[2 * PAGE - 1]);
  SEE(maps_at(room + 2 * PAGE, PAGE, MAP_PRIVATE | MAP_FIXED, file, 0));
  room[2 * PAGE]++;
  SEE(room[2 * PAGE] - room[0]);
  SEE(madvise(room, 3 * PAGE, MADV_DONTNEED));
  SEE(room[2 * PAGE] - room[0]);
  SEE(maps_at(room + PAGE, 3 * PAGE, ZEROS | MAP_FIXED, -1, 0));
  SEE(room[PAGE + 1] + room[4 * PAGE - 1]);
  read_some(file, 2);

  room[PAGE] = 9;
  SEE(munmap(room + 2 * PAGE, 2 * PAGE));
  SEE(mremap(room + PAGE, PAGE, 2 * PAGE, 0) == room + PAGE);
  SEE(mremap(room + PAGE, PAGE, PAGE, MREMAP_MAYMOVE | MREMAP_FIXED, room + 3 * PAGE) ==
      room + 3 * PAGE);
  SEE(room[3 * PAGE] + room[2 * PAGE]);
}

static void in_variables_and_blocks(void) {
  static _Alignas(PAGE) char table[2 * PAGE];
  SEE(mprotect(table + PAGE, PAGE, PROT_READ));
  table[0] = table[PAGE] + 1;
  SEE(mprotect(table, sizeof table, BOTH));
  SEE(table[PAGE] = 2);
}

static void in_the_data_segment(void) {
  char *start = sbrk(0);
  SEE((char *)sbrk(100) - start);
  SEE((char *)sbrk(2 * PAGE) - start);
  memset(start, 1, 2 * PAGE + 100);
  SEE(brk(start + 10));
  SEE((char *)sbrk(3 * PAGE) - start);
  SEE(start[9] + start[2 * PAGE]);
}

int main(void) {
  at_constant_addresses();
  in_a_reservation();
  in_variables_and_blocks();
  in_the_data_segment();
}
