// The count of processors, which is an input, and how a thread is scheduled on them. One is tried
// first, as a plain number.
#include "kernel/kernel.h"
#include "kernel/unnamed_inputs.h"
#include <sched.h>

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

enum { SET_WORDS = MOST_PROCESSORS / WORD_BITS };

// These are kept for the process as a whole, whichever of its threads is named.
KEPT static unsigned long excluded[SET_WORDS];
KEPT static int policy;

static unsigned long present_word(size_t index) {
  unsigned count = processor_count();
  unsigned long is_full = count > (index + 1) * WORD_BITS, is_used = count > index * WORD_BITS;
  return -is_full | (-is_used & ~0UL >> (-count % WORD_BITS));
}

SYSTEM_CALL(sched_getaffinity) {
  size_t words = at_most((unsigned long)b / sizeof(long), SET_WORDS);
  if (!words || fork_on(processor_count() > words * WORD_BITS))
    return -EINVAL;
  for (size_t i = 0; i < words; i++)
    ((unsigned long *)c)[i] = present_word(i) & ~excluded[i];
  return (long)(words * sizeof(long));
}

SYSTEM_CALL(sched_setaffinity) {
  unsigned long wanted[SET_WORDS] = {0}, any = 0;
  __tine_copy(wanted, (const void *)c, at_most((unsigned long)b, sizeof wanted));
  __tine_unpredictable("it chooses its processors");
  for (size_t i = 0; i < SET_WORDS; i++)
    any |= wanted[i] & present_word(i);
  if (fork_on(!any))
    return -EINVAL;
  for (size_t i = 0; i < SET_WORDS; i++)
    excluded[i] = ~wanted[i];
  return 0;
}

// It is the first that is allowed.
SYSTEM_CALL(getcpu) {
  size_t word = 0;
  while (!~excluded[word])
    word++;
  __tine_note_fixed("machine");
  __tine_unpredictable("it asks which processor it runs on");
  if (a)
    *(unsigned *)a = (unsigned)(word * WORD_BITS) + (unsigned)__builtin_ctzl(~excluded[word]);
  if (b)
    *(unsigned *)b = 0;
  return 0;
}

static bool is_real_time(int wanted) { return wanted == SCHED_FIFO || wanted == SCHED_RR; }

static long priority_bound(int wanted, long real_time) {
  if (is_real_time(wanted))
    return real_time;
  return wanted == SCHED_OTHER || wanted == SCHED_BATCH || wanted == SCHED_IDLE ? 0 : -EINVAL;
}

enum { LEAST_PRIORITY = 1, MOST_PRIORITY = 99 };

// Real-time policies need a privilege.
static long set_policy(int wanted, const int *priority) {
  if (!priority || *priority < priority_bound(wanted, LEAST_PRIORITY) ||
      *priority > priority_bound(wanted, MOST_PRIORITY) || *priority < 0)
    return -EINVAL;
  if (is_real_time(wanted) || (policy == SCHED_IDLE && wanted != SCHED_IDLE))
    return -EPERM;
  policy = wanted;
  return 0;
}

SYSTEM_CALL(sched_get_priority_min) { return priority_bound((int)a, LEAST_PRIORITY); }
SYSTEM_CALL(sched_get_priority_max) { return priority_bound((int)a, MOST_PRIORITY); }
SYSTEM_CALL(sched_getscheduler) { return policy; }
SYSTEM_CALL(sched_setscheduler) { return set_policy((int)b, (const int *)c); }
SYSTEM_CALL(sched_getparam) { return b ? *(int *)b = 0 : -EINVAL; }
SYSTEM_CALL(sched_setparam) { return set_policy(policy, (const int *)b); }
