// Starts states from seeds, and gives states their trials. A trial is a copy of a state that
// follows its model to the end at the speed of concrete code, to see what that input covers.
#include "features/concolic/seeds.h"
#include "explore/run.h"

// A trial may take this many instructions, and several times those of the longest that ended.
enum { LEAST_TRIAL = 1 << 20, LEAST_SEED_TRIAL = 1 << 26, TRIAL_GROWTH = 4 };
enum { MEMORY_PER_TRIAL = 4 };

uint64_t run_trial_bytes(const struct run *run) {
  return run->memory.limit ? run->memory.limit / MEMORY_PER_TRIAL : UINT64_MAX / 2;
}

// Returns the trial, which has ended or is given up.
static struct state *follow_trial(struct run *run, const struct state *state, uint64_t least,
                                  bool needs_test) {
  struct counters *counters = &run->recorder.totals.counters;
  uint64_t started = counters->instructions, most_bytes = run->pool.bytes + run_trial_bytes(run);
  struct state *trial = exec_start_trial(run->exec, state);
  trial->coverage.is_new = needs_test;
  enum loss_reason reason;
  while (!trial->ending && !run_must_stop(run, &reason) && run->pool.bytes < most_bytes &&
         counters->instructions - started < least + TRIAL_GROWTH * run->longest_trial) {
    run->forks.count = 0;
    exec_run(run->exec, trial, run_turn_budget(run), &run->forks);
    VECTOR_EACH (fork, run->forks)
      exec_release(run->exec, *fork);
  }
  if (trial->ending)
    run->longest_trial = max_u64(run->longest_trial, counters->instructions - started);
  counters->trials++;
  return trial;
}

static void record_trial(struct run *run, struct state *trial) {
  record_ending(&run->recorder, trial);
  if (!trial->ending && trial->coverage.is_new && run->options->tests != TESTS_NONE)
    record_test(&run->recorder, trial);
  target_check(run, trial, true);
}

static const struct state *pristine_state(struct run *run) {
  if (!run->pristine)
    run->pristine = exec_start(run->exec, &run->options->arguments);
  return run->pristine;
}

void run_given_trial(struct run *run, const struct given_inputs *given, uint64_t instructions,
                     bool needs_test) {
  const struct state *early = exec_at_first_input(run->exec);
  struct state *state = exec_copy(run->exec, early ? early : pristine_state(run));
  state_give_inputs(run->exec, state, given);
  run->recorder.fuzzing = NULL;
  struct state *trial =
      follow_trial(run, state, (early ? LEAST_TRIAL : LEAST_SEED_TRIAL) + instructions, needs_test);
  record_trial(run, trial);
  run->recorder.fuzzing = &run->fuzzing;
  exec_release(run->exec, trial);
  exec_release(run->exec, state);
}

uint32_t run_trial(struct run *run, struct state *state, uint64_t least) {
  uint64_t version = exec_coverage(run->exec)->version;
  uint32_t tests = run->ledger.tests;
  struct state *trial = follow_trial(run, state, least, false);
  record_trial(run, trial);
  if (!state->depth)
    record_offer(&run->recorder, trial, run->ledger.tests > tests ? OFFER_TESTED_SEED : OFFER_SEED);
  links_of(state)->trial_gain =
      (uint32_t)min_u64(exec_coverage(run->exec)->version - version, UINT16_MAX) * GAIN_OF_NEW_CODE;
  run->search.context.trial_trail =
      trial->coverage.trail ? *trial->coverage.trail : (struct trail){0};
  state_set(state, STATE_HAS_RUN, true);
  uint32_t taken = seeding_of(run->exec, trial)->inputs_made;
  exec_release(run->exec, trial);
  return taken;
}

void give_trial(struct run *run, struct state *state) {
  if (!state->pending || exec_solve_pending(run->exec, state))
    run_trial(run, state, LEAST_TRIAL);
}

struct state *seeded_state(struct run *run, const struct seed *seed) {
  struct state *state = exec_copy(run->exec, pristine_state(run));
  state_give_seed(run->exec, state, seed);
  return state;
}

void start_seed(struct run *run, const struct seed *seed) {
  struct state *state = seeded_state(run, seed);
  if (!run_trial(run, state, LEAST_SEED_TRIAL) && seed->kind != SEED_RANDOM &&
      !run->warned_of_seed && !atomic_load(run->options->solver.stop)) {
    char *text = xformat("the program asks for none of the inputs of the seed %s", seed->path);
    ledger_say(&run->ledger, NULL, text);
    run->warned_of_seed = true;
    free(text);
  }
  search_add(&run->search, NULL, state);
}
