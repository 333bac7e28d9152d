// The plain program has a run of its own, which shares the folder and never searches.
#include "explore/recheck.h"

#include "explore/run.h"

// A pass may have replaced a loop that would take hours, so the plain run has a limit.
enum { LEAST_INSTRUCTIONS = 1 << 27, PLAIN_INSTRUCTIONS_PER_EXPLORED = 16 };

struct recheck {
  struct explore_options options;
  struct run *run;
};

static struct recheck *recheck_new(const struct recorder *recorder) {
  struct recheck *recheck = xcalloc(1, sizeof *recheck);
  struct explore_options *options = &recheck->options;
  *options = *recorder->options;
  options->given.count = options->seeds.count = 0;
  options->target = NULL;
  options->expects_seeds = false;
  options->only_given = options->no_profile = options->exact = true;
  options->obeys_merge_calls = false;
  options->loop_bound = options->lazy_functions.count = 0;
  options->searchers = 1 << SEARCH_BFS; // so that a fork ends a turn
  options->solver = (struct solver_options){.backend = BACKEND_AUTO,
                                            .techniques = techniques_default(),
                                            .max_seconds = options->solver.max_seconds,
                                            .stop = options->solver.stop};
  options->setup = NULL;
  recheck->run = run_new(recorder->program->plain, options, NULL, NULL);
  recheck->run->recorder.ledger = recorder->ledger;
  recheck->run->recorder.is_recheck = true;
  return recheck;
}

static bool fails_as_witnessed(const struct state *fork, const struct witness *witness) {
  VECTOR_EACH (number, witness->failed_allocations)
    if (fork->script && *number == fork->allocations + 1)
      return true;
  return false;
}

// Returns the state to go on with. With given inputs, only an allocation that may fail forks.
static struct state *take_turn(struct run *run, struct state *state,
                               const struct witness *witness) {
  run->forks.count = 0;
  exec_run(run->exec, state, TURN_INSTRUCTIONS, &run->forks);
  VECTOR_EACH (fork, run->forks) {
    bool follows = fails_as_witnessed(*fork, witness);
    exec_release(run->exec, follows ? state : *fork);
    state = follows ? *fork : state;
  }
  return state;
}

static enum recheck_result follow(struct run *run, const struct recorder *explored,
                                  const struct fault *fault) {
  const struct witness *witness = &explored->witness;
  struct given_inputs given = {0};
  VECTOR_EACH (input, witness->inputs)
    if (input->count)
      VECTOR_PUSH(given.values,
                  (struct given_input){witness->bytes.at + input->first, input->count, NULL});
  struct recorder *plain = &run->recorder;
  const uint64_t *done = &plain->totals.counters.instructions;
  uint64_t limit = *done + LEAST_INSTRUCTIONS +
                   PLAIN_INSTRUCTIONS_PER_EXPLORED * explored->totals.counters.instructions;
  struct state *state = exec_start(run->exec, &run->options->arguments);
  state->given = &given;
  plain->kinds_met = 0;
  bool confirmed = false;
  while (!confirmed && !state->ending && !state->pending && *done < limit &&
         !plain->ledger->failed && !atomic_load(run->options->solver.stop)) {
    state = take_turn(run, state, witness);
    confirmed =
        state->ending == ENDING_FAULT || (!fault->ends_path && plain->kinds_met >> fault->kind & 1);
  }
  bool exited = state->ending == ENDING_EXIT;
  exec_release(run->exec, state);
  VECTOR_FREE(given.values);
  return confirmed ? RECHECK_CONFIRMED : exited ? RECHECK_REFUTED : RECHECK_UNDECIDED;
}

enum recheck_result recheck_fault(struct recorder *recorder, const struct fault *fault,
                                  bool tested) {
  if (!recorder->recheck)
    recorder->recheck = recheck_new(recorder);
  struct run *run = recorder->recheck->run;
  recorder->recheck->options.tests = tested ? TESTS_ALL : TESTS_NONE;
  return follow(run, recorder, fault);
}

void recheck_free(struct recheck *recheck) {
  if (recheck)
    run_free(recheck->run);
  free(recheck);
}
