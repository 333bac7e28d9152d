// Coverage of the user's code, and which test reaches each instruction.
//
// A path's discoveries are the instructions that it ran before any other path did. They form a
// chain that its forks share, and the first test of any of these paths is credited with the chain.
#pragma once
#include "exec/state.h"

struct discovery {
  uint32_t instruction, earlier;
  enum { DISCOVERY_OPEN, DISCOVERY_ORPHANED, DISCOVERY_TESTED } status;
};

struct coverage {
  bool *uncovered;  // for each instruction: it is the user's, and has not run
  uint64_t version; // grows whenever one runs for the first time
  struct first_run {
    double clock;
    uint32_t test;                      // 0 if none reaches it yet
  } *first_runs;                        // for each instruction
  VECTOR(struct discovery) discoveries; // number 0 ends every chain
  struct waypoint *waypoints;
  uint32_t trail_bits; // that have been handed out
};

struct exec;

const struct coverage *exec_coverage(const struct exec *exec);
// Whether an instruction counts towards coverage at all.
bool exec_is_coverable(const struct program *program, uint32_t instruction);

// Whether the state has run code that no other is going to write a test for.
bool coverage_needs_test(const struct exec *exec, const struct state *state);
void coverage_credit_test(struct exec *exec, uint32_t discovery, uint32_t test);
// Another worker or session has run the instruction, with that test or with 0.
void coverage_learn(struct exec *exec, uint32_t instruction, struct first_run first);
// The state ends with no test, so the next to run what it discovered needs one.
void coverage_orphan(struct exec *exec, const struct state *state);

// A merged path may never get a test, so the next paths to run what it discovered after `end` are
// remembered too.
void coverage_insure(struct exec *exec, uint32_t discovery, uint32_t end);
