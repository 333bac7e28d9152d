// What the fuzzer's concrete runs need: the operands of checksums, a fuzz target's second call, and
// calls of its custom mutator.
#pragma once
#include "features/table.h"

struct mutants {
  // The comparisons for equality that have failed at instructions that this feature watches.
  VECTOR(struct edge_operands) mismatches;

  uint64_t unset_uses; // in this run

  // With this a fuzz target is called again, and a copy of the state is kept as that call begins.
  bool calls_again;
  struct state *second_call;

  // While `seed` is not 0, a fuzz target's custom mutator runs in place of the target.
  uint32_t seed;
  bool has_mutator;  // it has been asked for
  byte_vector bytes; // what that has made
  void *context;
  // Mutates the bytes as libFuzzer would or, with `takes_other`, replaces them by another input.
  void (*mutate)(void *context, byte_vector *bytes, size_t most, bool takes_other);
};

static inline struct mutants *mutants_of(const struct exec *exec) {
  return feature_own(exec, FEATURE_mutants);
}
