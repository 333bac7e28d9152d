// What a harness can ask of the engine. A replay gives other answers.
// variants: -O0 | -m32
// paths: 1
// verdict: unknown
// incomplete: concretized
// replay: no
#include <errno.h>
#include <klee/klee.h>
#include <stdlib.h>
#include <tine.h>

int main(void) {
  int x = klee_range(10, 20, "x");
  klee_assert(klee_is_symbolic(x) && tine_is_symbolic(x) && !klee_is_symbolic(3));
  klee_assert(!klee_is_replay() && !tine_is_replay());

  int example = klee_get_value_i32(x);
  klee_assert(!klee_is_symbolic(example) && example >= 10 && example < 20 && klee_is_symbolic(x));
  klee_assert(klee_get_valuel(-x) < 0 && klee_get_valuell(-x) < 0 && klee_get_value_i64(x) >= 10);
  klee_assert(klee_get_valued(x) >= 10 && klee_get_valuef(0.5F) == 0.5F);

  char *block = malloc(24);
  klee_assert(klee_get_obj_size(block + 3) == 24);
  klee_check_memory_access(block + 8, 16);
  free(block);
  errno = EDOM;
  klee_assert(klee_get_errno() == EDOM);

  volatile int *device = (int *)0x80;
  klee_define_fixed_object((void *)device, sizeof *device);
  *device += 2;
  klee_assert(*device == 2);
  return 0;
}
