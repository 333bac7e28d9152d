// The solver's own state, which its stages share. Nothing outside this folder includes it.
#pragma once
#include "base/random.h"
#include "solver/query.h"
#include "solver/range.h"
#include "solver/tape.h"

// One subterm, as the facts stage sees it.
struct part {
  term_t term, rebuilt;
  uint32_t operands[3];
  uint8_t operand_count; // 0 if it was not looked into
  bool is_alias;         // the path makes it equal to its one operand
  bool is_informed;      // the path says more about it than its own bounds do
  bool is_used;
  uint64_t demanded; // the bits that matter to the whole
  struct range range;
};

// The wish that a step of the tape had some value.
struct wish {
  uint32_t place;
  uint64_t value;
};

struct solver {
  struct terms *terms;
  struct pool *pool;
  struct counters *counters;
  struct solver_options options;
  uint32_t collections;

  struct evaluator evaluator;
  uint64_t models_named, evaluated_model;

  struct domains domains;
  struct input_sets inputs;
  struct slots truths;     // of conditions on one byte
  struct map range_places; // a term on one byte and a domain, to a place in `ranges`
  VECTOR(struct range) ranges;

  struct query query;
  struct tape tape; // the query's
  struct random random;
  struct cache *cache;
  struct backends *backends;

  // Working space, which no function expects to survive a call to another that uses it.
  struct tape byte_tape;
  struct slots visited;
  u32_vector found, conjuncts, schedule;
  VECTOR(struct claim) consequences;
  VECTOR(struct part) parts;
  bool some_part_is_informed;
  VECTOR(struct wish) wishes;
  VECTOR(uint64_t) step_words;
};

static inline bool solver_uses(const struct solver *solver, enum technique technique) {
  return technique_on(solver->options.techniques, technique);
}
