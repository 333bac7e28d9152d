// Which options combine. Any two modes do, unless the table in combinations.c says why not.
#pragma once
#include "base/error.h"

#include <stdint.h>
#include <stdio.h>

// A mode is something that the user asks for, or that the program does.
// X(NAME, what messages and the manual call it)
#define MODES(X)                                      \
  X(DIFF, "tine diff")                                \
  X(SPLIT, "tine split")                              \
  X(KLEE, "tine klee")                                \
  X(LC3, "tine lc3")                                  \
  X(JOBS, "--jobs")                                   \
  X(MPI, "mpirun")                                    \
  X(EXACT, "--exact")                                 \
  X(MERGE, "--enable merge")                          \
  X(PRUNE, "--enable prune")                          \
  X(SUMMARIES, "--enable summaries")                  \
  X(LAZY, "--lazy")                                   \
  X(SEEDS, "--seeds")                                 \
  X(MUTATION, "--enable mutation")                    \
  X(DICT, "--dict")                                   \
  X(AFL_SYNC, "--afl-sync")                           \
  X(FOLLOW, "--follow")                               \
  X(TARGET, "--target")                               \
  X(NATIVE, "--native-lib")                           \
  X(FIRMWARE, "--mmio or --interrupt")                \
  X(FAILING_ALLOCATIONS, "--fail-allocations")        \
  X(PROPERTY, "--property")                           \
  X(REQUIRE_SAFE, "--require-safe")                   \
  X(MIN_COVERAGE, "--min-coverage")                   \
  X(KLEE_SEEDS, "--seed-file or --seed-dir")          \
  X(KLEE_REPLAY, "--replay-ktest-file or -dir")       \
  X(BRANCH_PASSES, "passes that may remove branches") \
  X(FAULT_PASSES, "passes that may change faults")    \
  X(INDUCTION, "proof by invariants")                 \
  X(THREADS, "threads")                               \
  X(PROMISES, "pointers that a driver generates")     \
  X(32_BITS, "a 32-bit program")

enum mode_bit {
#define X(NAME, name) MODE_BIT_##NAME,
  MODES(X)
#undef X
      MODE_COUNT
};

typedef uint64_t mode_set;

#define MODE(NAME) ((mode_set)1 << MODE_BIT_##NAME)

static inline mode_set mode_if(bool is_on, mode_set modes) { return is_on ? modes : 0; }

// 0 if no mode has that name.
mode_set mode_named(const char *name);
// Fails if the table refuses two of the modes. `error` may be NULL.
bool modes_combine(mode_set modes, struct error *error);
// Why the mode stands down among the others, or NULL if it does not.
const char *mode_obstacle(mode_set mode, mode_set others);
const char *mode_name(mode_set mode);
// In Markdown, as the manual has it.
void combinations_print(FILE *out);
