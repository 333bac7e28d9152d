// A symbolic number that is formatted keeps the value that the text shows, and the run says so.
// verdict: unknown
// incomplete: concretized
// stderr: a floating-point number was formatted
#include <stdio.h>
#include <stdlib.h>
#include <tine.h>

int main(void) {
  double number = tine_range(1, 1000, "eighths") / 8.0;
  char text[32];
  snprintf(text, sizeof text, "%.17g", number);
  tine_assert(strtod(text, NULL) == number);
  puts(text);
  return 0;
}
