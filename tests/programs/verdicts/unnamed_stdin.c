// No option says what standard input holds, and a long word overflows.
#include <stdio.h>
int main(void) {
  char name[4];
  return scanf("%s", name) == 1;
} // finding: out-of-bounds
