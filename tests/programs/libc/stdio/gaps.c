// Printing to standard output forks only once the program can see how much was printed.
// variants: -O0 | -m32
// options: --exact --tests all
// paths: 7
#include <stdio.h>
#include <stdio_ext.h>
#include <tine.h>
#include <unistd.h>

int main(void) {
  char text[4];
  tine_string(text, sizeof text, "text");
  int number = tine_range(-5, 500, "number"), ending = tine_range(0, 4, "ending");
  tine_prefer((number == -3) & (text[0] == 'a'));
  printf("%d|%3d|%-3d|%x|", number, number, number, number & 0xff);
  if (ending == 0) { // 1 path
    printf("%s|\n", text);
    return write(STDOUT_FILENO, "first", 5) + (int)__fpending(stdout);
  }
  if (ending == 1) // 1 path, which prints nothing
    _exit(0);
  if (ending == 2) // 1 path
    return fflush(stdout) + printf("%d\n", number);
  // 4 paths, for where the buffer fills: -5 to -1, 0 to 9, 10 to 15 and 16 to 99.
  tine_assume(number < 100);
  printf("%4090s", "");
  _exit(0);
}
