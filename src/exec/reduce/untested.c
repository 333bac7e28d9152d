// Tests for the code that merged paths ran. Each such path is remembered by its discoveries and its
// condition, until a later path that satisfies the condition gets a test.
#include "exec/ask.h"

static bool is_open(const struct exec *exec, const struct event *merged) {
  const struct discovery *all = exec->coverage.discoveries.at;
  for (const struct discovery *at = &all[merged->number]; at->status != DISCOVERY_TESTED;
       at = &all[at->earlier])
    if (!exec->coverage.first_runs[at->instruction].test)
      return true;
  return false;
}

bool coverage_has_untested(struct exec *exec, struct state *state) {
  struct event **untested = &state->reduced.untested;
  while (*untested && !is_open(exec, *untested)) {
    struct event *tested = *untested;
    *untested = event_share(tested->earlier);
    events_release(exec->pool, tested);
  }
  return *untested;
}

struct path *coverage_path_for_untested(struct exec *exec, const struct state *state,
                                        struct path *path) {
  struct path *covering = NULL;
  for (const struct event *merged = state->reduced.untested; merged; merged = merged->earlier) {
    struct path *further;
    if (is_open(exec, merged) &&
        ask_extend(exec, covering ? covering : path, merged->term,
                   covering ? EFFORT_QUICK : EFFORT_KEEN, &further) == ANSWER_FEASIBLE) {
      path_release(exec->solver, covering);
      covering = further;
    }
  }
  return covering;
}

void coverage_list_paid(struct exec *exec, const struct state *state, const struct path *path,
                        u32_vector *discoveries) {
  for (const struct event *merged = state->reduced.untested; merged; merged = merged->earlier)
    if (is_open(exec, merged) && path_evaluate(exec->solver, path, merged->term))
      VECTOR_PUSH(*discoveries, merged->number);
}
