#include "explore/rerun.h"

#include "explore/run.h"

void rerun_start(struct rerun *rerun, struct exec *exec, const struct witness *witness,
                 const string_vector *arguments) {
  *rerun = (struct rerun){exec, witness, .state = exec_start(exec, arguments)};
  VECTOR_EACH (input, witness->inputs)
    if (input->count)
      VECTOR_PUSH(rerun->given.values, (struct given_input){witness->bytes.at + input->first,
                                                            input->count, input->name});
  rerun->state->given = &rerun->given;
}

static bool fails_as_witnessed(const struct state *fork, const struct witness *witness) {
  VECTOR_EACH (number, witness->failed_allocations)
    if (fork->script && *number == fork->allocations + 1)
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
    bool follows = fails_as_witnessed(*fork, rerun->witness);
    exec_release(rerun->exec, follows ? rerun->state : *fork);
    rerun->state = follows ? *fork : rerun->state;
  }
  return true;
}

enum ending rerun_finish(struct rerun *rerun) {
  enum ending ending = rerun->state->ending;
  exec_release(rerun->exec, rerun->state);
  VECTOR_FREE(rerun->given.values);
  VECTOR_FREE(rerun->forks);
  return ending;
}
