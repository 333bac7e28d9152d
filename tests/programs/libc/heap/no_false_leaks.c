// What the library allocates for itself is not a leak, while what it hands over can be.
// variants: -O0 | -m32
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void nothing(void) {}

static void lose_a_copy(void) {
  puts(strdup("lost")); // finding: memory-leak
}

int main(void) {
  for (int i = 0; i < 40; i++)
    atexit(nothing);
  setenv("A", "1", 1);
  setenv("A", "2", 1);
  setenv("B", "3", 1);
  static char text[] = "left open";
  fgetc(fmemopen(text, sizeof text, "r"));
  lose_a_copy();
  return 0;
}
