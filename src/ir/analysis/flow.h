// What an instruction reads and writes, and where it may go next.
#pragma once
#include "ir/program.h"

// Appends the instructions that may run next in the same function, perhaps more than once each.
void flow_successors(const struct program *program, uint32_t index, u32_vector *successors);

static inline bool flow_is_choice(const struct instruction *at) {
  return at->op >= OP_BRANCH_EQ && at->op <= OP_SWITCH;
}

// The function that the instruction calls, if it names one that is defined and has the call's type.
const struct function *flow_exact_callee(const struct program *program,
                                         const struct instruction *at);

struct register_use {
  uint32_t index;
  uint16_t width;    // 0 if the engine needs the value as it is
  uint16_t position; // among a call's arguments
  bool is_address;
};
typedef VECTOR(struct register_use) register_use_vector;

// Replaces the vector's contents.
void flow_uses(const struct program *program, const struct instruction *at,
               register_use_vector *uses);
// How many registers it writes, from `result` on.
uint32_t flow_result_count(const struct program *program, const struct instruction *at);

static inline bool flow_writes(const struct program *program, const struct instruction *at,
                               uint32_t index) {
  return index - operand_index(at->result) < flow_result_count(program, at);
}
// Whether it calls a function of the user's that has not been lowered, and so has not run.
bool flow_calls_new_code(const struct program *program, const struct instruction *at);
// Which of the first 64 registers are temporaries that nothing holds during a call or a builtin.
static inline uint64_t flow_idle_temporaries(const struct program *program,
                                             const struct function *function,
                                             const struct instruction *call) {
  const uint32_t *words = program->operands.at + call->b + call->width;
  return function->temporaries & ~((uint64_t)words[1] << 32 | words[0]);
}
