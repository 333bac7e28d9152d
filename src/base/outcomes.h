// What a run can conclude: the kinds of finding, and the reasons for which paths are lost.
#pragma once
#include <stdbool.h>
#include <stdint.h>

// The worst comes first. X(NAME, name, meaning, SARIF's level, code scanning's security-severity)
#define SEVERITIES(X)                                                        \
  X(CRITICAL, "critical", "memory corruption", "error", "9.0")               \
  X(HIGH, "high", "a crash, a hang or a failed check", "error", "7.0")       \
  X(MEDIUM, "medium", "an unpredictable result or a leak", "warning", "5.0") \
  X(LOW, "low", "undefined behaviour that x86 usually tolerates", "note", "2.0")

enum severity {
#define X(NAME, ...) SEVERITY_##NAME,
  SEVERITIES(X)
#undef X
      SEVERITY_COUNT
};

struct severity_row {
  const char *name, *meaning, *level, *score;
};

// X(NAME, name, the path goes on after it, severity)
#define FINDING_KINDS(X)                                     \
  X(OUT_OF_BOUNDS, "out-of-bounds", false, CRITICAL)         \
  X(NULL_DEREFERENCE, "null-dereference", false, HIGH)       \
  X(USE_AFTER_FREE, "use-after-free", false, CRITICAL)       \
  X(USE_AFTER_RETURN, "use-after-return", false, CRITICAL)   \
  X(DOUBLE_FREE, "double-free", false, CRITICAL)             \
  X(INVALID_FREE, "invalid-free", false, CRITICAL)           \
  X(READ_ONLY_WRITE, "read-only-write", false, CRITICAL)     \
  X(INVALID_CALL, "invalid-call", false, CRITICAL)           \
  X(STACK_OVERFLOW, "stack-overflow", false, HIGH)           \
  X(MEMORY_LEAK, "memory-leak", true, MEDIUM)                \
  X(UNINITIALISED_READ, "uninitialised-read", true, MEDIUM)  \
  X(DIVISION_BY_ZERO, "division-by-zero", false, HIGH)       \
  X(SIGNED_OVERFLOW, "signed-overflow", true, LOW)           \
  X(INVALID_SHIFT, "invalid-shift", true, LOW)               \
  X(UNREACHABLE, "unreachable", false, HIGH)                 \
  X(ASSERTION, "assertion", false, HIGH)                     \
  X(ABORT, "abort", false, HIGH)                             \
  X(REPORTED, "reported", false, HIGH)                       \
  X(HANG, "hang", false, HIGH)                               \
  X(DATA_RACE, "data-race", true, MEDIUM)                    \
  X(DEADLOCK, "deadlock", false, HIGH)                       \
  X(INVARIANT, "invariant", false, HIGH)                     \
  X(DIFFERENCE, "difference", false, HIGH)                   \
  X(OVERLAPPING_COPY, "overlapping-copy", true, MEDIUM)      \
  X(MISALIGNED_ACCESS, "misaligned-access", true, LOW)       \
  X(FLOAT_CAST_OVERFLOW, "float-cast-overflow", true, LOW)   \
  X(POINTER_OVERFLOW, "pointer-overflow", true, LOW)         \
  X(INVALID_POINTER_PAIR, "invalid-pointer-pair", true, LOW) \
  X(INVALID_BUILTIN, "invalid-builtin", true, MEDIUM)        \
  X(INVALID_VLA_SIZE, "invalid-vla-size", true, MEDIUM)      \
  X(THREAD_MISUSE, "thread-misuse", true, MEDIUM)            \
  X(INVALID_VALUE, "invalid-value", true, LOW)               \
  X(INVALID_ALLOCATION, "invalid-allocation", true, LOW)

enum finding_kind {
#define X(NAME, ...) FINDING_##NAME,
  FINDING_KINDS(X)
#undef X
      FINDING_KIND_COUNT
};

#define FINDING_FIRST_LC3 ((enum finding_kind)64) // see lc3_issues.h

typedef uint64_t finding_set; // one bit for each kind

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

// The name of the last input of a test that has threads.
#define SCHEDULE_INPUT "tine.schedule"

const char *finding_kind_name(enum finding_kind kind);
bool finding_kind_goes_on(enum finding_kind kind);
enum severity finding_kind_severity(enum finding_kind kind);
const struct severity_row *finding_kind_severity_row(enum finding_kind kind);
// False if no kind has that name.
bool finding_kind_named(const char *name, enum finding_kind *kind);

const char *loss_reason_name(enum loss_reason reason);
const char *loss_reason_meaning(enum loss_reason reason);
bool loss_reason_named(const char *name, enum loss_reason *reason);
