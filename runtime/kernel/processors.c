// The count of processors, which is an input. One is tried first, as a plain number.
#include "kernel/kernel.h"
#include "kernel/unnamed_inputs.h"

enum { WORD_BITS = 8 * sizeof(long) };

static unsigned choose_count(void) {
  if (__tine_program.keeps_klee_behaviour) {
    __tine_unpredictable("it asks about the machine or its limits");
    return 1;
  }
  uint16_t more;
  __tine_note_fixed("processors");
  __tine_make_symbolic(&more, sizeof more, UNNAMED_PROCESSORS);
  __tine_assume(more < MOST_PROCESSORS);
  return fork_on(more == 0) ? 1 : 1U + more;
}

unsigned processor_count(void) {
  UNTRACKED static bool is_chosen;
  UNTRACKED static unsigned count;
  if (!is_chosen)
    count = choose_count();
  is_chosen = true;
  return count;
}

SYSTEM_CALL(sched_getaffinity) {
  size_t words = at_most((unsigned long)b / sizeof(long), MOST_PROCESSORS / WORD_BITS);
  if (!words)
    return -EINVAL;
  unsigned count = processor_count();
  if (fork_on(count > words * WORD_BITS))
    return -EINVAL;
  unsigned long last = ~0UL >> (-count % WORD_BITS);
  for (size_t i = 0; i < words; i++) {
    unsigned long is_full = count > (i + 1) * WORD_BITS, is_used = count > i * WORD_BITS;
    ((unsigned long *)c)[i] = -is_full | (-is_used & last);
  }
  return (long)(words * sizeof(long));
}
