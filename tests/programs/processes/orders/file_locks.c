// Locks of either kind keep such additions apart.
#include "../family.h"

#ifndef CHILDREN
#define CHILDREN 3
#endif

static void add(int uses_records) {
  int file = open("count", O_RDWR), count;
  assert(!(uses_records ? lockf(file, F_LOCK, 0) : flock(file, LOCK_EX)));
  read(file, &count, sizeof count);
  count++;
  pwrite(file, &count, sizeof count, 0);
  close(file);
}

int main(void) {
  int count = 0, file = open("count", O_RDWR | O_CREAT, 0600);
  int uses_records = tine_range(0, 2, "uses_records");
  write(file, &count, sizeof count);
  for (int i = 0; i < CHILDREN; i++)
    if (!fork()) {
      add(uses_records);
      _exit(0);
    }
  while (wait(NULL) > 0)
    continue;
  pread(file, &count, sizeof count, 0);
  assert(count == CHILDREN);
}
