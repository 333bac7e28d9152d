// The proof of a program through its loops' invariants, which is tried before the run.
//
// It follows more executions than there are, so what it meets are only alarms. The run itself
// follows real ones, and so finds only real faults. The proof tells it when it may stop going round
// a loop: once every alarm has become a finding, nothing new can come of more turns.
#pragma once
#include "exec/witness.h"
#include "ir/analysis/loops.h"

// A fault that the invariants do not rule out.
struct alarm {
  enum finding_kind kind;
  uint32_t location;
  char *text; // where and with what values, as in "in a turn from i = 3"
  bool is_at_head, is_on_entry;
  struct witness witness; // for an invariant: the inputs that were taken on the way
};

struct proof {
  const struct program *program;
  finding_set unchecked;
  struct loops loops;
  bool was_tried; // never if the program has threads
  VECTOR(struct alarm) alarms;
  char *gap;       // why some executions were not followed; or NULL
  uint64_t effort; // the run's, when it first passed an invariant; or 0
};

// NULL if no loop has an invariant. The program has no executor meanwhile. With no paths to spend,
// the proof is not tried, and no loop is cut.
struct proof *proof_new(struct program *program, const struct exec_options *options,
                        const struct solver_options *solver, const string_vector *arguments,
                        uint64_t max_paths);
void proof_free(struct proof *proof); // NULL is ignored
