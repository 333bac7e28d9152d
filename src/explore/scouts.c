// Tasks of Test-Comp have loops that fork 100,000 times, and a search that spreads over those forks
// never gets to the code after them. So now and then a deep state sends a scout ahead: a trial,
// which forks nowhere.
#include "explore/run.h"

enum {
  LEAST_DEPTH = 32, // forks
  LEAST_INSTRUCTIONS = 1 << 22,
  REST_PER_EFFORT = 4, // after a scout that covered nothing
};

static bool sends_scouts(const struct run *run) {
  const struct explore_options *options = run->options;
  // Seeds have trials already, and with the last two a user expects tests to be paths.
  bool may_pay = !options->seeds.count && !options->exact && options->tests != TESTS_ALL;
  return run->program->task.is_task && technique_on(options->solver.techniques, TECHNIQUE_SCOUTS) &&
         (may_pay || is_insisted(options, TECHNIQUE_SCOUTS));
}

void scout_if_due(struct run *run, struct state *state) {
  const struct counters *counters = &run->recorder.totals.counters;
  uint64_t before = counters_effort(counters), version = exec_coverage(run->exec)->version;
  if (!sends_scouts(run) || before < run->scout_due || state->depth < LEAST_DEPTH ||
      state->ending || state->pending || run->finishing)
    return;
  // Each may go further than the last, and the rests grow with the run.
  run_trial(run, state, LEAST_INSTRUCTIONS + before / INSTRUCTION_EFFORT / 2);
  uint64_t after = counters_effort(counters);
  if (version == exec_coverage(run->exec)->version)
    run->scout_due = after + REST_PER_EFFORT * (after - before) + after / REST_PER_EFFORT;
}
