#include "explore/record/rerun.h"

#include "explore/run.h"
#include "features/allocation_failure.h"
#include "features/concolic/seeds.h"

struct explore_options rerun_options(const struct explore_options *explored) {
  struct explore_options options = *explored;
  options.given.count = options.seeds.count = 0;
  options.target = NULL;
  options.expects_seeds = false;
  options.only_given = options.no_profile = options.exact = true;
  options.obeys_merge_calls = false;
  options.loop_bound = options.lazy_functions.count = 0;
  options.searchers = 1 << SEARCH_BFS; // so that a fork ends a turn
  options.solver = (struct solver_options){.backend = BACKEND_AUTO,
                                           .techniques = techniques_default(),
                                           .max_seconds = options.solver.max_seconds,
                                           .stop = options.solver.stop};
  options.setup = NULL;
  return options;
}

void rerun_start(struct rerun *rerun, struct exec *exec, const struct witness *witness,
                 const string_vector *arguments) {
  *rerun = (struct rerun){exec, witness, .state = exec_start(exec, arguments)};
  VECTOR_EACH (input, witness->inputs)
    if (input->count)
      VECTOR_PUSH(rerun->seed.inputs.values, (struct given_input){witness->bytes.at + input->first,
                                                                  input->count, input->name});
  state_give_inputs(exec, rerun->state, &rerun->seed.inputs);
}

void rerun_start_by_name(struct rerun *rerun, struct exec *exec, const struct witness *witness,
                         const string_vector *arguments) {
  rerun_start(rerun, exec, witness, arguments);
  struct state *seeded = rerun->state;
  rerun->seed.kind = SEED_NAMED;
  state_give_inputs(exec, seeded, NULL);
  state_give_seed(exec, seeded, &rerun->seed);
  rerun->state = exec_start_trial(exec, seeded);
  exec_release(exec, seeded);
}

static bool fails_as_witnessed(const struct rerun *rerun, const struct state *fork) {
  VECTOR_EACH (number, rerun->witness->failed_allocations)
    if (fork->past.script && *number == *allocations_of(rerun->exec, fork) + 1)
      return true;
  return false;
}

// With given inputs, only an allocation that may fail forks.
bool rerun_take_turn(struct rerun *rerun) {
  if (rerun->state->ending || rerun->state->pending)
    return false;
  rerun->forks.count = 0;
  exec_run(rerun->exec, rerun->state, TURN_INSTRUCTIONS, &rerun->forks);
  VECTOR_EACH (fork, rerun->forks) {
    bool follows = fails_as_witnessed(rerun, *fork);
    exec_release(rerun->exec, follows ? rerun->state : *fork);
    rerun->state = follows ? *fork : rerun->state;
  }
  return true;
}

enum ending rerun_finish(struct rerun *rerun) {
  enum ending ending = rerun->state->ending;
  exec_release(rerun->exec, rerun->state);
  VECTOR_FREE(rerun->seed.inputs.values);
  VECTOR_FREE(rerun->forks);
  return ending;
}
