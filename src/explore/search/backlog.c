#include "explore/search/backlog.h"

#include <string.h>

// The least that an attempt is charged if it fails: a tenth of a second, or a few seconds.
static const uint64_t attempt_costs[] = {25000000, 1000000000};
enum { SHARE = 12 }; // each level gets one part in this many
enum { LEAST_KEEN_CREDIT = 1 << 22 };

void backlog_add(struct backlog *backlog, struct state *state) {
  backlog->has_grown = true;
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

static void charge_last_turn(struct backlog *backlog, uint64_t work) {
  uint64_t spent = work - backlog->turn_began_at;
  if (backlog->attempted) {
    size_t level = backlog->attempted - 1;
    backlog->charged[level] += backlog->has_grown ? max_u64(spent, attempt_costs[level]) : spent;
  } else if (backlog->has_grown) {
    backlog->wasted += spent;
  }
  backlog->attempted = 0;
  backlog->has_grown = false;
  backlog->turn_began_at = work;
}

// Keen attempts also get as much as modest ones have wasted. One often finds the stage that suits
// the program, which then answers the next questions at once.
static bool is_due(const struct backlog *backlog, size_t level, uint64_t work) {
  return level ? backlog->charged[level] + attempt_costs[level] <= work / SHARE
               : backlog->charged[level] + LEAST_KEEN_CREDIT <= work / SHARE + backlog->wasted;
}

struct state *backlog_take(struct backlog *backlog, const struct counters *counters, bool idle) {
  uint64_t work = counters_effort(counters);
  charge_last_turn(backlog, work);
  for (size_t level = 0; level < COUNT_OF(backlog->states); level++) {
    if (backlog->taken[level] == backlog->states[level].count ||
        !(idle || is_due(backlog, level, work)))
      continue;
    backlog->attempted = idle ? 0 : level + 1;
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
