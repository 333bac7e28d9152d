// A solver with what it borrows, and shorthand for the terms that tests build by hand.
#pragma once
#include "solver/solver.h"
#include "term/support_cmocka.h"

struct bench {
  struct terms *terms;
  struct pool pool;
  struct counters counters;
  struct solver *solver;
  struct path *path; // empty at first
};

void bench_open(struct bench *bench, struct solver_options options);
// Also checks that no memory is left in the pool, and that no stage proposed a wrong model.
void bench_close(struct bench *bench);

static inline technique_set just(enum technique technique) { return (technique_set)1 << technique; }

static inline struct solver_options default_options(void) {
  return (struct solver_options){.techniques = techniques_default()};
}

// The little-endian word in `bytes` input bytes from `first` on.
term_t bench_word(struct bench *bench, uint32_t first, unsigned bytes);
// `left` op a constant of its width.
term_t bench_with(struct bench *bench, enum term_op op, term_t left, uint64_t right);

// Adds a condition to the bench's path, which must allow it.
void bench_assume(struct bench *bench, term_t condition);
// Whether the condition can hold on the bench's path, which stays as it is.
enum answer bench_ask(struct bench *bench, term_t condition, enum effort effort);
