// libFuzzer's contract with its target: it may be called again in the same process, and must
// neither change its input nor ask for 2 GB at once.
//
// Another call matters only if the last one left the program's variables, or what they lead to, in
// a state in which no call has started yet. So a target that keeps no state is called once on each
// path, and one that only fills a table on first use is explored twice.
#pragma once
#include "exec/memory.h"

struct exec;

struct fuzz_calls {
  bool has_begun;
  struct memory first;        // as it was before the first call; its terms are not kept alive
  VECTOR(uint64_t) variables; // the origins of the program's own that can be written
  struct map explored;        // the digests of the states in which a call has got a new input
  uint32_t new_inputs;        // how many later calls have got one
  uint64_t repeating_since; // the effort that had been spent at the first repeat of an input, or 0
};

void fuzz_calls_free(struct exec *exec);
// The running instruction is the first to write to the input. Returns the object as it is now.
const struct object *fuzz_note_write(struct exec *exec, const struct object *input);
bool fuzz_check_allocation(struct exec *exec, struct value size);
