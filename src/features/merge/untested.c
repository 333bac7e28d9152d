// Tests for the code that merged paths ran. Each such path is remembered by its discoveries and its
// condition, until a later path that satisfies the condition gets a test.
#include "exec/ask.h"
#include "exec/tracing/waypoints.h"
#include "exec/witness.h"
#include "features/merge/merge.h"

static bool is_open(const struct exec *exec, const struct log_entry *merged) {
  const struct discovery *all = exec->coverage.discoveries.at;
  for (const struct discovery *at = &all[merged->number]; at->status != DISCOVERY_TESTED;
       at = &all[at->earlier])
    if (!exec->coverage.first_runs[at->instruction].test)
      return true;
  return false;
}

bool merge_has_untested(struct exec *exec, struct state *state) {
  struct log_entry **untested = &merged_of(exec, state)->untested;
  while (*untested && !is_open(exec, *untested)) {
    struct log_entry *tested = *untested;
    *untested = log_share(tested->earlier);
    log_release(exec->pool, tested);
  }
  return *untested;
}

struct path *merge_path_for_untested(struct exec *exec, const struct state *state,
                                     struct path *path) {
  struct path *covering = NULL;
  for (const struct log_entry *merged = merged_of(exec, state)->untested; merged;
       merged = merged->earlier) {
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

void merge_credit_untested(struct exec *exec, struct witness *witness, const struct state *state,
                           const struct path *path) {
  for (const struct log_entry *merged = merged_of(exec, state)->untested; merged;
       merged = merged->earlier)
    if (is_open(exec, merged) && path_evaluate(exec->solver, path, merged->term))
      VECTOR_PUSH(witness->discoveries, merged->number);
}

// An assumption may have cut off the merged path that was to get the test.
void merge_claim_insurance(struct exec *exec) {
  enum { NEWEST = 16 };
  const struct discovery *all = exec->coverage.discoveries.at;
  const struct discovery *at = &all[exec->state->coverage.discovery];
  if (exec->state->ending != ENDING_EXIT)
    return;
  for (unsigned i = 0; i < NEWEST && at->status != DISCOVERY_TESTED; i++, at = &all[at->earlier])
    exec->state->coverage.is_new |= exec->coverage.waypoints[at->instruction].is_insured &&
                                    !exec->coverage.first_runs[at->instruction].test &&
                                    exec->narrowings;
}
