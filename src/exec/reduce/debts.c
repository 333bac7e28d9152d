// Tests for the code that merged paths ran. A debt is such a path's discoveries and condition, and
// it is paid by the first test of any later path that satisfies the condition.
#include "exec/ask.h"

static bool is_open(const struct exec *exec, const struct event *debt) {
  const struct discovery *all = exec->coverage.discoveries.at;
  for (const struct discovery *at = &all[debt->number]; at->status != DISCOVERY_TESTED;
       at = &all[at->earlier])
    if (!exec->coverage.first_runs[at->instruction].test)
      return true;
  return false;
}

bool coverage_has_debts(struct exec *exec, struct state *state) {
  struct event **debts = &state->reduced.debts;
  while (*debts && !is_open(exec, *debts)) {
    struct event *paid = *debts;
    *debts = event_share(paid->earlier);
    events_release(exec->pool, paid);
  }
  return *debts;
}

struct path *coverage_path_for_debts(struct exec *exec, const struct state *state,
                                     struct path *path) {
  struct path *paying = NULL;
  for (const struct event *debt = state->reduced.debts; debt; debt = debt->earlier) {
    struct path *further;
    if (is_open(exec, debt) &&
        ask_extend(exec, paying ? paying : path, debt->term, paying ? EFFORT_QUICK : EFFORT_KEEN,
                   &further) == ANSWER_FEASIBLE) {
      path_release(exec->solver, paying);
      paying = further;
    }
  }
  return paying;
}

void coverage_list_paid(struct exec *exec, const struct state *state, const struct path *path,
                        u32_vector *discoveries) {
  for (const struct event *debt = state->reduced.debts; debt; debt = debt->earlier)
    if (is_open(exec, debt) && path_evaluate(exec->solver, path, debt->term))
      VECTOR_PUSH(*discoveries, debt->number);
}
