// Facts about a function's flow of control and data. Each is worked out when it is first asked for.
#pragma once
#include "ir/analysis/flow.h"

struct function_facts {
  uint64_t *live;  // for each instruction, a bit for each register
  uint32_t *joins; // for each instruction
  bool *in_loop;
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
