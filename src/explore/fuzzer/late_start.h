// A late start is a state from where the input is first put to use, with holes for what depends on
// it. Filling them in saves a run all that the program does before.
#pragma once
#include "exec/executor.h"
#include "features/concolic/seed.h"
#include "term/eval.h"

struct late_start {
  struct state *state;    // NULL if there is none
  struct state *symbolic; // the same, with terms in the holes
  u32_vector conditions;  // that an input must meet
  VECTOR(struct late_input {
    const char *name;
    uint32_t first, most; // among the input bytes
    term_t size;          // if that is symbolic
  }) inputs;
  VECTOR(struct hole {
    uint64_t origin, offset;
    uint32_t count; // of input bytes from `first` on; or 0, for the one byte `term`
    uint32_t first;
    term_t term;
  }) holes;
  VECTOR(struct size_hole {
    uint64_t origin;
    term_t size;
    uint64_t twin; // an object that is to share its bytes, or 0
  }) sizes;

  // Of the latest seed.
  byte_vector bytes;
  u32_vector counts; // of each input
  uint32_t taken;    // as `inputs_made`
  struct evaluator evaluator;
};

// Takes the state's conditions and inputs, which is enough for late start_fits.
void late_start_describe(struct late_start *late, struct exec *exec, const struct state *state);
bool late_start_fits(struct late_start *late, struct exec *exec, const struct seed *seed);
// Takes over a copy of the state that was last described, unless its memory is too tangled.
void late_start_cut(struct late_start *late, struct exec *exec, struct state *state);
// A trial with the seed that has just fitted.
struct state *late_start_fill(struct late_start *late, struct exec *exec);
// The same for a trace: only the inputs' sizes are filled in, and the seed is its model.
struct state *late_start_follow(struct late_start *late, struct exec *exec);
void late_start_mark(const struct late_start *late, struct exec *exec, struct map *seen);
// Leaves it zeroed.
void late_start_free(struct late_start *late, struct exec *exec);
