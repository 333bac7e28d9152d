// Each end of a FIFO waits for the other.
#include "../family.h"

int main(void) {
  mkfifo("fifo", 0600);
  pid_t child = fork();
  if (!child)
    _exit(write(open("fifo", O_WRONLY), "ab", 2));
  char text[4];
  int file = open("fifo", O_RDONLY);
  assert(read(file, text, sizeof text) == 2 && read(file, text, sizeof text) == 0);
  assert(status_of(child) == 2);
}
