#include "explore/backlog.h"

#include <string.h>

// An attempt costs about a third of a second, or several seconds.
static const uint64_t attempt_costs[] = {75000000, 1500000000};
enum { SHARE = 4 };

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
  for (size_t level = 0; level < COUNT_OF(backlog->states); level++) {
    uint64_t charged = backlog->charged[level] + attempt_costs[level];
    if (backlog->taken[level] == backlog->states[level].count || (!idle && charged > work / SHARE))
      continue;
    backlog->charged[level] = min_u64(charged, work / SHARE);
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
