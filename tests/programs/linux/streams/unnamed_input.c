// Standard input that no option describes has any length from 0 to 64, however it is read.
// variants: -O0 | -m32
// stderr: standard input is a pipe that holds at most 64 bytes
#include <assert.h>
#include <poll.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <tine.h>
#include <unistd.h>

int main(void) {
  char line[100];
  int unread = 0;
  struct pollfd input = {STDIN_FILENO, POLLIN, 0};
  switch (tine_range(0, 7, "way")) {
  case 0: return (int)read(STDIN_FILENO, line, sizeof line);
  case 1: return (int)fread(line, 1, sizeof line, stdin);
  case 2:
    ioctl(STDIN_FILENO, FIONREAD, &unread);
    assert(unread == read(STDIN_FILENO, line, sizeof line) && unread <= 64);
    return unread;
  case 3: return poll(&input, 1, 0) ? input.revents : -1;
  case 4: // stdio has taken all the rest
    printf("%d\n", getchar() == 'x');
    return (int)read(STDIN_FILENO, line, 1);
  case 5: return fgets(line, 4, fopen("/dev/stdin", "r")) ? line[0] : 0;
  default: return (int)read(STDIN_FILENO, line, 2) + (getchar() == EOF);
  }
}
