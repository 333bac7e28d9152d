// libFuzzer's contract with its target: it may be called again in the same process, and must
// neither change its input nor ask for 2 GB at once.
//
// Another call matters only if the last one left the program's variables, or what they lead to, in
// a state in which no call has started yet. So a target that keeps no state is called once on each
// path, and one that only fills a table on first use is explored twice.
#pragma once
#include "features/table.h"

struct fuzz_calls {
  bool has_begun;
  struct memory first;        // as it was before the first call; its terms are not kept alive
  VECTOR(uint64_t) variables; // the origins of the program's own that can be written
  struct map explored;        // the digests of the states in which a call has got a new input
  uint32_t new_inputs;        // how many later calls have got one
  uint64_t repeating_since; // the effort that had been spent at the first repeat of an input, or 0
};

static inline struct fuzz_calls *fuzz_calls_of(const struct exec *exec) {
  return feature_own(exec, FEATURE_fuzz);
}

bool builtin_next_fuzz_call(struct exec *exec);
void fuzz_calls_free(struct exec *exec);
