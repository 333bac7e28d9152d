// Facts about a function's flow of control and data. Each is worked out when it is first asked for.
#pragma once
#include "ir/analysis/flow.h"

struct function_facts {
  uint64_t *live;  // for each instruction, a bit for each register
  uint32_t *joins; // for each instruction
  bool *in_loop;
  struct basic_blocks *blocks;
  uint64_t queries; // an estimate of those that one call asks
};

// Zeroed but for `program`, it is ready for use.
struct analysis {
  struct program *program;
  struct map facts; // by function
  struct map widths, repeats, hot;
  // Working space.
  struct map visited;
  u32_vector stack;
  register_use_vector uses;
};

struct function_facts *analysis_facts(struct analysis *analysis, const struct function *function);
void analysis_free(struct analysis *analysis);

// liveness.c

// The registers whose values may be read, from this instruction on. Bit i is register i.
const uint64_t *live_registers(struct analysis *analysis, const struct function *function,
                               uint32_t instruction);
// The width at which a live register is next read; 0 if it must stay as it is.
unsigned register_width(struct analysis *analysis, uint32_t instruction, uint32_t index);

// blocks.c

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
};

// Those that can be reached.
const struct basic_blocks *basic_blocks_of(struct analysis *analysis,
                                           const struct function *function);
void basic_blocks_free(struct basic_blocks *blocks);

// joins.c

enum { JOIN_NONE = 0, JOIN_RETURN = UINT32_MAX };
// The instruction's nearest post-dominator, leaving out the ways that never return.
uint32_t join_of(struct analysis *analysis, const struct function *function, uint32_t instruction);
// Whether the branch can run again, after going to `next`, before its join is reached.
bool branch_repeats(struct analysis *analysis, const struct function *function, uint32_t branch,
                    uint32_t next);
// Whether it can for some side, so that it decides how often a loop runs.
bool branch_ends_loop(struct analysis *analysis, const struct function *function, uint32_t branch);

// query_estimate.c

// Whether making the register symbolic here would add too many queries to what follows. It may
// lower the functions that the register is passed to.
bool register_is_hot(struct analysis *analysis, const struct function *function,
                     uint32_t instruction, uint32_t index);
