// Lets each allocation by the user's code fail, on a path of its own.
#include "features/allocation_failure.h"

#include "exec/branch.h"
#include "exec/memory/allocate.h"
#include "exec/witness.h"

enum { LOGGED_FAILURE = LOGGED_BY_FEATURE + FEATURE_allocation_failure };

// Whether the user's code called the allocator itself, not through another function of libc.
static bool is_users_allocation(const struct exec *exec) {
  const struct frame *frame = exec->thread->frame;
  while (frame->caller && frame->caller->function->in_runtime)
    frame = frame->caller;
  return is_allocator(frame->function->name);
}

static bool allocation_succeeds(struct exec *exec, struct value size, bool fits) {
  if (!is_users_allocation(exec))
    return true;
  // The size is settled first, since a fork for it would come back to the choice.
  struct bounds bounds;
  if (fits && value_is_term(size) && !cap_size(exec, size.term, &bounds))
    return false;
  bool fails = fits && choose_freely(exec, 2);
  uint32_t number = ++*allocations_of(exec, exec->state);
  if (fails)
    state_log(exec->pool, exec->state,
              (struct log_entry){.kind = LOGGED_FAILURE, .number = number});
  return !fails;
}

static void list_failures(struct exec *exec, struct witness *witness, const struct state *state,
                          const struct path *path) {
  (void)exec, (void)path;
  u32_vector newest_first = {0};
  for (const struct log_entry *entry = state->past.log; entry; entry = entry->earlier)
    if (entry->kind == LOGGED_FAILURE)
      VECTOR_PUSH(newest_first, entry->number);
  while (newest_first.count)
    VECTOR_PUSH(witness->failed_allocations, VECTOR_POP(newest_first));
  VECTOR_FREE(newest_first);
}

static bool start(struct exec *exec) { return feature_options(exec)->allocations_fail; }

const struct feature allocation_failure_feature = {
    .name = "allocation-failure",
    .start = start,
    .part.size = sizeof(uint32_t),
    .on = {.allocation_succeeds = allocation_succeeds, .witnessed = list_failures},
};
