// The executor's own data, for its modules and for features. Everyone else uses exec.h.
//
// The interpreter does what is concrete, and calls one of these modules for anything else. A
// function of theirs that returns a bool returns false when the instruction is not to go on,
// usually because the state has ended. One that may fork does so before it changes anything,
// because the fork runs the same instruction again, on the other side.
#pragma once
#include "exec/exec.h"
#include "exec/feature.h"
#include "exec/jit/machine.h"
#include "exec/memory/subobject.h"
#include "exec/tracing/call_path.h"
#include "exec/tracing/edges.h"
#include "exec/values.h"
#include "ir/analysis/analysis.h"
#include "ir/growth.h"

struct exec {
  struct program *program;
  struct terms *terms;
  struct solver *solver;
  struct pool *pool;
  struct counters *counters;
  struct exec_options options;
  struct exec_hooks hooks;
  unsigned pointer_width;

  struct state *state; // the one that runs, or ran last
  struct thread *thread;
  struct instruction *at; // the instruction that is running
  state_vector *forks;
  int64_t budget;      // of instructions, until the turn ends or the profile takes a sample
  int64_t reserve;     // the rest of the turn
  uint64_t steps;      // instructions that were left to `step`
  uint64_t extension;  // of the next turn
  uint64_t most_bytes; // in the pool, beyond which memory is left to `step`, and so that ends
  // If it is set, the interpreter returns after the running instruction and this is called. With
  // exec_pause, exec_advance returns instead.
  void (*request)(struct exec *exec);
  unsigned nesting;    // how many stretches a feature is running the forks of, within this turn
  uint64_t narrowings; // counts the times that inputs have left a path by no fork
  uint64_t work_told;  // of the solver's, to the features
  uint64_t deferrals;  // forks that were left pending
  bool hurries;        // for now a check too is left pending unless it is quick
  size_t waiting;      // states; see exec_note_waiting

  VECTOR(struct instruction_array {
    void *items;
    size_t bytes;
  }) instruction_arrays;
  struct coverage coverage;
  struct call_paths call_paths;
  struct analysis analysis;
  VECTOR(const struct builtin *) builtins; // by their numbers in the program
  struct map warned;
  struct host_files host_files;
  struct value watched_output[3]; // the pointers that __tine_watch_output was given
  VECTOR(term_t) entries;         // room to build a table in
  struct lineages lineages;
  fork_tree fork_tree;
  struct subobjects subobjects;
  struct map capped_sizes; // the locations at which a size had too many values
  struct features features;
  struct profile profile;
  struct edges edges;  // none unless the options ask for them
  struct jit *jit;     // NULL if nothing is compiled
  bool holds_compiler; // for now no compiled code runs, and the compiler learns nothing
  struct machine machine;
  struct pager pager;
  uint8_t edge_counts[]; // they wrap, and are padded to a multiple of EDGE_GRAIN
};

static inline void *state_part(const struct exec *exec, const struct state *state, unsigned row) {
  return (char *)state + exec->features.offsets[row];
}

static inline struct value *exec_operand(const struct exec *exec, operand which) {
  char *base = operand_is_constant(which) ? (char *)exec->program->constants.at - 1
                                          : (char *)exec->thread->frame->registers;
  return (struct value *)(base + which);
}

static inline struct value exec_argument(const struct exec *exec, uint32_t index) {
  return *exec_operand(exec, exec->program->operands.at[exec->at->b + index]);
}

static inline uint32_t exec_index(const struct exec *exec, const struct instruction *instruction) {
  return (uint32_t)(instruction - exec->program->code.at);
}

static inline term_t exec_size(const struct exec *exec, uint64_t size) {
  return term_constant(exec->terms, exec->pointer_width, size);
}

static inline term_t exec_object_size(const struct exec *exec, const struct object *object) {
  return object->size_term ? object->size_term : exec_size(exec, object->size);
}

static inline bool exec_end(struct exec *exec, enum ending ending) {
  exec->state->ending = ending;
  return false;
}

// A zeroed item for each instruction, also those that are yet to be lowered. It never moves, and
// the executor frees it.
void *exec_instruction_array(struct exec *exec, size_t item_size);
