#include "explore/search/backlog.h"

#include <string.h>

// The least that an attempt is charged: a tenth of a second, or a few seconds.
static const uint64_t attempt_costs[] = {25000000, 1000000000};
enum { SHARE = 12 }; // each level gets one part in this many

void backlog_add(struct backlog *backlog, struct state *state) {
  VECTOR_PUSH(backlog->states[state->effort == EFFORT_FULL], state);
}

static struct state *take_oldest(state_vector *states, size_t *taken) {
  struct state *state = states->at[(*taken)++];
  if (2 * *taken >= states->count) {
    states->count -= *taken;
    memmove(states->at, states->at + *taken, states->count * sizeof *states->at);
    *taken = 0;
  }
  return state;
}

struct state *backlog_take(struct backlog *backlog, const struct counters *counters, bool idle) {
  uint64_t work = counters_effort(counters);
  if (backlog->attempted) {
    size_t level = backlog->attempted - 1;
    backlog->charged[level] += max_u64(work - backlog->attempted_at, attempt_costs[level]);
    backlog->attempted = 0;
  }
  for (size_t level = 0; level < COUNT_OF(backlog->states); level++) {
    if (backlog->taken[level] == backlog->states[level].count ||
        (!idle && backlog->charged[level] + attempt_costs[level] > work / SHARE))
      continue;
    backlog->attempted = idle ? 0 : level + 1;
    backlog->attempted_at = work;
    return take_oldest(&backlog->states[level], &backlog->taken[level]);
  }
  return NULL;
}

struct state *backlog_take_last(struct backlog *backlog) {
  for (size_t level = COUNT_OF(backlog->states); level--;)
    if (backlog->taken[level] < backlog->states[level].count)
      return VECTOR_POP(backlog->states[level]);
  return NULL;
}

struct state *backlog_at(const struct backlog *backlog, size_t index) {
  size_t keen = backlog->states[0].count - backlog->taken[0], level = index >= keen;
  return backlog->states[level].at[backlog->taken[level] + index - level * keen];
}

void backlog_free(struct backlog *backlog) {
  VECTOR_FREE(backlog->states[0]);
  VECTOR_FREE(backlog->states[1]);
}
