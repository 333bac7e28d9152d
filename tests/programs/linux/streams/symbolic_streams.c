// Each symbolic stream can be a regular file, a pipe or a terminal.
// options: --tests all -- --sym-stdin 2 --sym-stdout
// variants: -O0 | -m32
// paths: 9
#include "../observe.h"
#include <sys/ioctl.h>

int main(void) {
  struct winsize size = {0};
  int terminals = isatty(0) + 2 * (ioctl(1, TIOCGWINSZ, &size) == 0);
  char bytes[2];
  if (!(terminals & 1) && read(0, bytes, 2) != 2)
    return 100;
  printf("%d %d %d\n", size.ws_col, (int)lseek(0, 0, SEEK_CUR), access("fd0", F_OK));
  return terminals + 4 * (fflush(stdout) != 0);
}
