// What makes the interpreter stop before an instruction: coverage, trails, and features' watches.
#pragma once
#include "exec/executor.h"

// There is one for each instruction.
struct waypoint {
  uint32_t watches;      // a bit for each feature's row
  uint16_t repeats_left; // 0 unless it is a branch target that goes on trails
  uint16_t bit;
  uint8_t handler;
  uint8_t orphanings : 6;
  bool is_insured : 1; // it is an orphan only in case a merged path gets no test
  bool is_orphan : 1;  // it ran only on paths that got no test
};

// Gives every instruction its first handler.
void coverage_start(struct exec *exec);
void coverage_add_function(struct exec *exec, const struct function *function);
void coverage_free(struct coverage *coverage);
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
