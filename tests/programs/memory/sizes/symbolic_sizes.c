// Sizes and lengths stay symbolic: each fault needs one particular size among hundreds.
// variants: -O0 | -m32
#include <stdlib.h>
#include <string.h>
#include <tine.h>

struct message {
  int kind;
  char body[300];
};

int main(void) {
  size_t n = (size_t)tine_range(1, 300, "n");
  char *block = malloc(n), fixed[300] = {0};
  switch (tine_int("which")) {
  case 0: {
    char array[n];
    array[n == 211 ? n : 0] = 1; // finding: out-of-bounds
    break;
  }
  case 1:
    memset(block, 7, n);
    block = realloc(block, 400);
    tine_assert(block[n - 1] == 7);
    if (n > 250 && block[251]) // finding: uninitialised-read
      fixed[0] = 1;
    break;
  case 2:
    memset(fixed, 1, n);
    memmove(fixed + 1, fixed, n);
    tine_assert(!fixed[123] || fixed[124]); // finding: assertion
    break;
  case 3:
    tine_make_symbolic(block, n, "block");
    tine_assert(n != 77 || block[76] != 'x'); // finding: assertion
    break;
  case 4: {
    struct message message = {.kind = 2};
    tine_make_symbolic(message.body, n, "body");
    tine_assert(message.kind == 2 && (n > 99 || !message.body[99]));
    tine_assert(message.body[99] != 'y'); // finding: assertion
    break;
  }
  }
  free(block);
  return 0;
}
