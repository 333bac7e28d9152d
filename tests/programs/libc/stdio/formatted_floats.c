// A symbolic floating-point number in a string forks on its shape, and its digits can be solved.
#include <stdio.h>
#include <string.h>
#include <tine.h>

int main(void) {
  char text[16], small[6];
  double price = tine_range(0, 20000, "cents") / 100.0;
  snprintf(text, sizeof text, "%.1f", price);
  tine_assert(strchr(text, '.')[2] == '\0');
  tine_assert(strcmp(text, "31.4") != 0); // finding: assertion
  sprintf(small, "%g", price);            // finding: out-of-bounds
  puts(small);
}
