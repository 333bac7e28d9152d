// Runs a witness's inputs again, with concrete values, in another executor.
#pragma once
#include "exec/exec.h"
#include "exec/witness.h"

struct rerun {
  struct exec *exec;
  const struct witness *witness;
  struct given_inputs given;
  struct state *state;
  state_vector forks;
};

void rerun_start(struct rerun *rerun, struct exec *exec, const struct witness *witness,
                 const string_vector *arguments);
// Runs one turn. False, with nothing done, once the state has ended or cannot go on.
bool rerun_take_turn(struct rerun *rerun);
// Returns how the state ended, if it did.
enum ending rerun_finish(struct rerun *rerun);
