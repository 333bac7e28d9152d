// A stream reads fifty lines, however they are divided.
// paths: 1
#include "../family.h"

int main(void) {
  int ends[2], count = 0;
  pipe(ends);
  if (!fork()) {
    close(ends[0]);
    for (int i = 0; i < 50; i++)
      dprintf(ends[1], "line %d\n", i);
    _exit(0);
  }
  close(ends[1]);
  FILE *input = fdopen(ends[0], "r");
  for (char line[32]; fgets(line, sizeof line, input);)
    assert(atoi(line + 5) == count++);
  fclose(input);
  wait(NULL);
  assert(count == 50);
}
