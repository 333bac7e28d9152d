// Two processes add to a number in a file, with no lock.
#include "../family.h"

static void add(void) {
  int file = open("count", O_RDWR), count;
  read(file, &count, sizeof count);
  count++;
  pwrite(file, &count, sizeof count, 0);
  close(file);
}

int main(void) {
  int count = 0, file = open("count", O_RDWR | O_CREAT, 0600);
  write(file, &count, sizeof count);
  pid_t child = fork();
  add();
  if (!child)
    _exit(0);
  wait(NULL);
  pread(file, &count, sizeof count, 0);
  assert(count == 2); // finding: assertion
}
