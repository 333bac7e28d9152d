// The solver's own state, which its stages share. Nothing outside this folder includes it.
#pragma once
#include "base/random.h"
#include "solver/domains/range.h"
#include "solver/memo.h"
#include "solver/query.h"
#include "solver/stages/audit.h"
#include "solver/stages/budget.h"
#include "solver/stages/tape.h"
#include "solver/statement.h"
#include "solver/stopwatch.h"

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
  VECTOR(struct byte_set) preferred; // by input
  struct input_sets inputs;
  struct slots truths;     // of conditions on one byte
  struct map range_places; // a term on one byte and a domain, to a place in `ranges`
  VECTOR(struct range) ranges;

  struct query query;
  struct tape tape; // the query's
  struct random random;
  struct cache *cache;
  // These three are NULL until they are needed.
  struct diagrams *diagrams;
  struct slicing *slicing;
  struct congruence *congruence;
  struct budgets budgets;
  uint64_t allowance;        // the work that the stage now running may do
  struct integers *integers; // made on first use
  struct memo memo;
  struct statement statement;
  struct backend *backend;
  bool lacks_memory; // for the last query
  struct audit audit;
  struct stopwatch stopwatch;
  unsigned sample; // the query's weight on the stopwatch, in the first stages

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

// When a call to a back end that starts now must end.
static inline struct deadline solver_deadline(struct solver *solver) {
  const struct solver_options *options = &solver->options;
  return deadline_within(
      (struct deadline){options->stop, 0, options->memory, &solver->lacks_memory},
      options->max_seconds);
}

// The same for a stage whose lack of memory is no reason to give the question up.
static inline struct deadline stage_deadline(struct solver *solver, bool *lacks_memory) {
  struct deadline deadline = solver_deadline(solver);
  deadline.lacks_memory = lacks_memory;
  return deadline;
}

// A stage lasts until the next is entered.
static inline void stage_enter(struct solver *solver, enum stage stage) {
  solver->counters->stages[stage].tries++;
  stopwatch_switch(&solver->stopwatch, solver->counters, stage,
                   stage < STAGE_GATHER ? solver->sample : 1);
}

static inline void stage_leave(struct solver *solver) {
  stopwatch_switch(&solver->stopwatch, solver->counters, STAGE_VALUE_SETS, 0);
}
