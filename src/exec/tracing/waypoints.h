// What makes the interpreter stop before an instruction: coverage, trails, features' watches, and
// the ways into compiled code.
#pragma once
#include "exec/executor.h"

// There is one for each instruction.
struct waypoint {
  uint32_t watches;      // a bit for each feature's row
  uint16_t repeats_left; // 0 unless it is a branch target that goes on trails
  uint16_t bit;
  uint8_t handler; // the instruction's own
  uint8_t demand;  // the same, or the one for coverage or a watch
  uint8_t orphanings : 6;
  bool is_insured : 1; // it is an orphan only in case a merged path gets no test
  bool is_orphan : 1;  // it ran only on paths that got no test
  bool has_run : 1;

  // The compiler's.
  bool is_entry : 1;     // compiled code may start here
  bool is_jumped_to : 1; // so its frame need not be new
  bool is_stale : 1;     // it needs what its compiled code does not do
  bool is_restless : 1;  // it has been stale, so its code asks each time
  uint8_t failures : 2;  // how many ever more careful translations of it have failed
  uint8_t surprises : 2; // the same, of guesses at the values that arrive
  uint8_t compiled_as;   // the handler that its compiled code stands for, or 0
  // 1 + the only callee or length that it has had so far, or MANY_OPERANDS; an OP_NARROW's last
  // member.
  uint32_t operand;
};

#define MANY_OPERANDS UINT32_MAX

static inline void note_operand(struct exec *exec, const struct instruction *at, uint64_t value) {
  uint32_t *known = &exec->coverage.waypoints[exec_index(exec, at)].operand;
  *known = (!*known || *known == value + 1) && value < MANY_OPERANDS ? (uint32_t)value + 1
                                                                     : MANY_OPERANDS;
}

// Gives every instruction its first handler.
void coverage_start(struct exec *exec);
void coverage_add_function(struct exec *exec, const struct function *function);
void coverage_free(struct coverage *coverage);
// For an instruction whose waypoint has changed.
void waypoint_apply(struct exec *exec, uint32_t instruction);
// For an instruction that has been edited.
void coverage_renew_handler(struct exec *exec, struct instruction *at);
// The feature in that row hears of each arrival at the instruction.
void watch_add(struct exec *exec, struct instruction *at, unsigned row);
void watch_remove(struct exec *exec, struct instruction *at, unsigned row);
static inline bool is_watched_by(const struct exec *exec, unsigned row) {
  return exec->coverage.waypoints[exec_index(exec, exec->at)].watches >> row & 1;
}
// The features hear of each run of the call, or no longer do.
void watch_call(struct exec *exec, struct instruction *call, bool watches);
// Whether no path needs to run the instruction for coverage's sake.
static inline bool coverage_is_settled(const struct exec *exec, uint32_t instruction) {
  return !exec->coverage.uncovered[instruction] && !exec->coverage.waypoints[instruction].is_orphan;
}
// Notes that the instruction is about to run, and returns its own handler.
uint8_t coverage_pass(struct exec *exec, struct instruction *at);
