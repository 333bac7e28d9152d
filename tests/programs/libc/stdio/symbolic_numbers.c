// Printing a symbolic number and reading it back gives the same number.
// variants: -O0 | -m32
#include <stdio.h>
#include <stdlib.h>
#include <tine.h>

int main(void) {
  int number = tine_range(-300, 300, "number");
  char text[16];
  snprintf(text, sizeof text, "%d", number);
  tine_assert(atoi(text) == number);
  snprintf(text, sizeof text, "%#x", number & 0xfff);
  tine_assert(strtol(text, NULL, 0) == (number & 0xfff));
  if (number == -271)
    abort(); // finding: abort
  return puts(text) < 0;
}
