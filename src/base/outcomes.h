// What a run can conclude: the kinds of finding, and the reasons for which paths are lost.
#pragma once
#include "base/finding_kinds.h"

// The two for native libraries are only read, from the folders of older versions.
// X(NAME, name, meaning)
#define LOSS_REASONS(X)                                                                            \
  X(MAX_TIME, "max-time", "the time limit was reached")                                            \
  X(MAX_MEMORY, "max-memory", "states or queries were dropped at the memory limit")                \
  X(MAX_INSTRUCTIONS, "max-instructions", "the instruction limit was reached")                     \
  X(MAX_TESTS, "max-tests", "the limit on tests was reached")                                      \
  X(MAX_FORKS, "max-forks", "the limit on forks was reached")                                      \
  X(MAX_DEPTH, "max-depth", "a path reached the limit on its forks")                               \
  X(GIVEN_INPUTS, "given-inputs", "only the inputs of given tests were tried")                     \
  X(INTERRUPTED, "interrupted", "the run was stopped by a signal")                                 \
  X(STOP_ON_FINDING, "stop-on-finding", "the run stopped at its first finding")                    \
  X(TARGET_REACHED, "target-reached", "the run stopped at its target")                             \
  X(REPEATED_BRANCH, "repeated-branch", "not every repeat of a branch on a long path was negated") \
  X(SOLVER_TIMEOUT, "solver-timeout", "the solver gave up on a query")                             \
  X(SOLVER_DISAGREEMENT, "solver-disagreement", "the cross-check contradicted an answer")          \
  X(UNDEFINED_FUNCTION, "undefined-function", "a function with no definition was called")          \
  X(UNDEFINED_VARIABLE, "undefined-variable", "a variable with no definition was used")            \
  X(NATIVE_CALL, "native-call", "a native library ran unchecked, on concrete values")              \
  X(NATIVE_FAILURE, "native-failure", "a call of a native library did not return")                 \
  X(UNSUPPORTED, "unsupported", "the program did something that Tine does not model")              \
  X(CONCRETIZED, "concretized", "a symbolic value was fixed to one of its values")                 \
  X(SIZE_CAP, "size-cap", "a size could exceed its cap")                                           \
  X(POINTER_DEPTH, "pointer-depth", "a linked structure could go on beyond its bound")             \
  X(CYCLIC_INPUT, "cyclic-input", "a path ran long on linked input that may hold a cycle")         \
  X(HARNESS_ERROR, "harness-error", "a harness function was misused")                              \
  X(UNCONFIRMED_FAULT, "unconfirmed-fault", "a fault did not recur without the passes")            \
  X(LOOP_BOUND, "loop-bound", "a loop could go on beyond --loop-bound")                            \
  X(LAZY_CALL, "lazy-call", "a function named by --lazy was run only where that mattered")         \
  X(MAX_PREEMPTIONS, "max-preemptions", "a schedule had more preemptions than the bound")          \
  X(UNPROVED_LOOP, "unproved-loop", "a loop could go on, and its invariants gave no proof")        \
  X(SHARDS, "shards", "some paths belong to shards that are not finished here")                    \
  X(NO_PATH, "no-path", "no path satisfies the assumptions")

enum loss_reason {
#define X(NAME, name, meaning) LOSS_##NAME,
  LOSS_REASONS(X)
#undef X
      LOSS_REASON_COUNT
};

// The name of the last input of a test that has threads, devices or interrupts.
#define SCHEDULE_INPUT "tine.schedule"

const char *loss_reason_name(enum loss_reason reason);
const char *loss_reason_meaning(enum loss_reason reason);
bool loss_reason_named(const char *name, enum loss_reason *reason);
