// A variable lives only while its block runs, and starts unset each time round.
// variants: -O0 | -m32
#include <stdio.h>
#include <tine.h>

static void copy(char *to, const char *from, size_t length) {
  while (length--)
    *to++ = *from++;
}

static void point_to_local(int **result) {
  int local = 1, *pointer = &local;
  copy((char *)result, (const char *)&pointer, sizeof pointer);
}

int main(void) {
  int *pointer = NULL, which = tine_range(0, 5, "which");
  for (int round = 0; round < 2; round++) {
    int scalar, array[2];
    if (round == 0 || which != 0)
      scalar = 1;
    if (round == 0 || which != 1)
      array[1] = 1;
    if (scalar) // finding: uninitialised-read
      puts("scalar");
    pointer = &array[1];
    if (*pointer) // finding: uninitialised-read
      puts("array");
  }
  if (which == 2)
    return *pointer; // finding: use-after-return
  if (which == 3) {
    point_to_local(&pointer);
    return *pointer; // finding: use-after-return
  }
  return 0;
}
