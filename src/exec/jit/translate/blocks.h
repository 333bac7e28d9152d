// The basic blocks of a function's code that can be compiled, and how its loops nest.
#pragma once
#include "exec/tracing/waypoints.h"

static inline bool is_compilable(const struct exec *exec, uint32_t instruction) {
  return exec->coverage.waypoints[instruction].has_run ||
         exec->options.compilation == COMPILE_EVERYTHING;
}

#define NO_BLOCK UINT32_MAX

// They are numbered in reverse postorder, so only a jump to a loop's head leads to an earlier one.
struct basic_blocks {
  VECTOR(struct basic_block {
    uint32_t first, end; // its instructions
    uint32_t loop;       // the head of the innermost loop that it is in, or NO_BLOCK
    // The rest is about the loop whose head it is.
    uint32_t outer, last;
    bool is_irreducible; // it can be entered elsewhere too
  })
  list;
  uint32_t *numbers; // of the block that starts at each instruction, or NO_BLOCK
  bool has_irreducible_loop;
  bool returns_to_start; // by some jump, whether that has run or not
};

// Those that can be reached from its start, or from the instruction `also`, to which some jump
// leads.
struct basic_blocks basic_blocks_find(struct exec *exec, const struct function *function,
                                      uint32_t also);
void basic_blocks_free(struct basic_blocks *blocks);
