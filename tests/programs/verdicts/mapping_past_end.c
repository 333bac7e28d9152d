// A shared mapping of an empty file is written, which is SIGBUS on Linux.
#include <fcntl.h>
#include <sys/mman.h>
int main(void) {
  int fd = open("data", O_RDWR | O_CREAT, 0600);
  char *p = mmap(0, 4096, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
  if (p == MAP_FAILED)
    return 1;
  p[0] = 1; // finding: out-of-bounds
  return 0;
}
