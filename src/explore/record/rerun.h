// Runs a witness's inputs again, with concrete values, in another executor.
#pragma once
#include "exec/exec.h"
#include "exec/witness.h"
#include "explore/explore.h"

enum { LEAST_RERUN_INSTRUCTIONS = 1 << 27 }; // before one is given up

struct rerun {
  struct exec *exec;
  const struct witness *witness;
  struct seed seed; // the witness's inputs
  struct state *state;
  state_vector forks;
};

// The options for a run that only reruns inputs of a run with these.
struct explore_options rerun_options(const struct explore_options *explored);

void rerun_start(struct rerun *rerun, struct exec *exec, const struct witness *witness,
                 const string_vector *arguments);
// The same, but each input takes the next value with its name, and zeros for what that lacks.
void rerun_start_by_name(struct rerun *rerun, struct exec *exec, const struct witness *witness,
                         const string_vector *arguments);
// Runs one turn. False, with nothing done, once the state has ended or cannot go on.
bool rerun_take_turn(struct rerun *rerun);
// Returns how the state ended, if it did.
enum ending rerun_finish(struct rerun *rerun);
