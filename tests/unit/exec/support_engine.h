// An executor with no front end, for little programs that have one byte of input. That is few
// enough inputs to compare what it does on each one with plain C.
#pragma once
#include "exec/builtins/builtin.h"
#include "ir/builder/operations.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { INPUTS = 256, SYMBOLIC = -1, WORD = 32 };

// When the other side of a branch is solved. The first has all the solver's techniques.
enum forking { FORK_AT_ONCE, FORK_LAZILY, FORK_WHEN_PICKED, FORKING_COUNT };

struct finding {
  enum finding_kind kind;
  int witness;
};

struct results {
  unsigned paths, pending_forks, losses;
  unsigned exits[INPUTS];    // how many paths that exit have each input
  uint64_t statuses[INPUTS]; // the sum of their statuses on it
  VECTOR(struct finding) findings;
};

struct engine {
  struct emitter code;
  unsigned pointer_width;
  struct exec_options options; // may be changed until engine_finish
  struct exec *exec;

  int input;             // its value, or SYMBOLIC
  bool excluded[INPUTS]; // what a symbolic input is assumed not to be
  struct engine *peer;   // if it is set, each fork is saved, and rebuilt there
  struct results results;
  byte_vector notes; // for a test's own use

  struct pool pool;
  struct counters counters;
  struct solver *solver;
  struct path *models[INPUTS];
  struct journal journal;
  atomic_int stop;
};

struct engine *engine_new(unsigned pointer_bytes, enum forking forking);
// Checks that the executor has given back all its memory.
void engine_free(struct engine *engine);

static inline struct engine *engine_of(const struct exec *exec) { return exec->hooks.context; }

// Opens the program's main function, and returns its input as a WORD.
operand engine_begin(struct engine *engine);
// Ends it with an exit that looks for leaks, and makes the executor.
void engine_finish(struct engine *engine, operand status);

struct state *engine_start(struct engine *engine);
// Replaces `item` with a work item for the state.
void engine_save(struct engine *engine, const struct state *state, byte_vector *item);
struct state *engine_rebuild(struct engine *engine, const byte_vector *item);
// Follows every path, and replaces the results. It checks that each path's constraints and its
// lineage stand for the same inputs.
const struct results *engine_explore(struct engine *engine);

// These emit. Sizes and offsets are WORDs.

operand heap_block(struct engine *engine, operand size, unsigned flags);
void free_block(struct engine *engine, operand pointer);
void fill_bytes(struct engine *engine, operand to, uint8_t byte, operand size);
void copy_bytes(struct engine *engine, operand to, operand from, operand size);
// These two call the functions of exec/branch.h.
operand decided(struct engine *engine, operand condition);
operand free_choice(struct engine *engine, unsigned ways);
