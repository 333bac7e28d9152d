// Formatting for standard error does not fork, and still checks what it reads.
// variants: -O0 | -m32
// options: --exact
// paths: 3
#include <stdio.h>
#include <tine.h>

int main(void) {
  char text[6], unended[2];
  tine_string(text, sizeof text, "text");
  TINE_SYMBOLIC(unended);
  int number = tine_int("number");
  fprintf(stderr, "'%s' %.2s %d %x %c\n", text, unended, number, number, text[0]);
  fputs(text, stderr);
  if (number == 1)
    fprintf(stderr, "%s\n", unended); // finding: out-of-bounds
  return 0;
}
