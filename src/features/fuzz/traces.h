// A trace follows one input symbolically, and forks only for ways that nothing has taken yet.
//
// Traces are no part of the search of all paths. They may make a costly term concrete and forget
// how, since each input that they propose is run again.
#pragma once
#include "features/table.h"

struct traces {
  const uint8_t *taken; // for each edge, not 0 if some input takes it; the fuzzer's
  uint8_t *tries;       // the same: how often it has been forked for, up to 255
  struct map ways;      // by a branch with its calls and its side: how often it was offered
  const struct instruction *reads_table; // the latest to read a small one of constants
  struct map costly;                     // the instructions whose results this trace makes concrete
};

static inline struct traces *traces_of(const struct exec *exec) {
  return feature_own(exec, FEATURE_traces);
}

// While they are on, each state that is not a trial is a trace.
void traces_switch(struct exec *exec, bool is_on);
// No way counts as taken any more.
void traces_forget(struct exec *exec);
// The fork has proved feasible.
void trace_note_solved(struct exec *exec, const struct state *fork);
