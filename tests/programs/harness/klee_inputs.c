// klee.h needs no other header, and its inputs fork only where the program tests them.
// variants: -O0 | -m32
// paths: 3
// stderr: a warning from the harness
#include <klee/klee.h>

int main(void) {
  uint8_t bytes[2];
  klee_make_symbolic(bytes, sizeof bytes, NULL);
  klee_prefer_cex(bytes, bytes[0] == 'a');
  klee_posix_prefer_cex(bytes, bytes[1] == 'b');
  klee_mark_global(bytes);
  int any = klee_int("any");
  klee_assume(any < 0);
  int ranged = klee_range(-1, 1, "ranged");
  klee_assert((any < 0) & (ranged >= -1) & (ranged < 1) & (klee_range(4, 5, "fixed") == 4));
  klee_warning_once("a warning from the harness");
  klee_print_expr("ranged", ranged);
  klee_print_range("ranged", ranged);
  switch (klee_choose(3)) {
  case 0: return 10;
  case 1: return 11;
  case 2: return 12;
  default: klee_abort();
  }
}
