// The parts of an inference, shared by the files of this folder.
#pragma once
#include "explore/invariants/invariants.h"
#include "features/induction/prover.h"

enum { MOST_VARIABLES = 24 };
typedef uint32_t variable_set;

enum relation { IS_EQUAL, IS_AT_LEAST, IS_AT_MOST, IS_LESS, IS_UNEQUAL, IS_LINEAR };
enum { NO_VARIABLE = MOST_VARIABLES };

// `left RELATION right`, where the constant stands in for no variable. A linear one says that the
// weighted variables and the constant add up to 0, wrapping round as C's unsigned arithmetic does.
struct condition {
  enum relation relation;
  uint8_t left, right;
  uint64_t constant;
  int32_t weights[MOST_VARIABLES];
  variable_set variables;
  bool holds, is_inductive;
  bool is_given;    // it goes without saying
  bool needs_proof; // within bounds it would hold by chance
};
typedef VECTOR(struct condition) condition_vector;

// The variables at a point on one path.
struct observation {
  struct path *path;
  term_t values[MOST_VARIABLES];
  variable_set unknown, absent;
};

// The function's return, or the head of one of its loops.
struct point {
  const struct loop *loop;
  probe_vector probes;
  variable_set inputs;  // these have their values from the call's start, and the driver holds them
  variable_set changed; // the inputs whose names mean something else at this point
  variable_set unknown, absent; // in some observation
  VECTOR(struct observation) observations;
  condition_vector conditions;
};

struct inference {
  const struct invariant_request *request;
  struct terms *terms;
  struct prover prover;
  struct loops loops;
  struct map marks;
  const struct function *function, *caller; // the second is the driver's
  VECTOR(struct point) points;              // the first is the return
  struct point start;                       // it has only observations, of the first's probes
  size_t observations;
  bool is_complete, has_weakened;
};

static inline bool has_variable(variable_set set, unsigned index) { return set >> index & 1; }
static inline bool probe_is_signed(const struct probe *probe) {
  return probe->kind == 'i' || probe->kind == 'c';
}
// Whether conditions may be made of it.
static inline bool point_knows(const struct point *point, unsigned index) {
  return !has_variable(point->unknown, index);
}
static inline bool point_has_number(const struct point *point, unsigned index) {
  return point_knows(point, index) && point->probes.at[index].kind != 'p';
}

// points.c

void points_find(struct inference *inference);
// The point at which the running trip is, at that instruction; or NULL.
struct point *point_here(struct inference *inference, uint32_t instruction);
// It borrows the running state's path.
struct observation point_observe(struct inference *inference, const struct point *point);
void point_free(struct inference *inference, struct point *point);

// conditions.c

// It is true where one of its variables is absent.
term_t condition_term(struct terms *terms, const struct point *point,
                      const struct condition *condition, const struct observation *observation);
// For the caller to free.
char *condition_text(const struct point *point, const struct condition *condition);
static inline bool condition_is_precondition(const struct point *point,
                                             const struct condition *condition) {
  return !point->loop && !(condition->variables & ~point->inputs);
}
// The width at which a linear condition's arithmetic is done.
unsigned linear_width(const struct point *point, variable_set variables);

enum claim { CLAIM_HOLDS, CLAIM_INDUCTIVE, CLAIM_GIVEN };
// Withdraws the claim from each condition that the solver does not confirm in the observation.
// Returns whether there was one.
bool conditions_check(struct inference *inference, struct point *point,
                      const struct observation *observation, enum claim claim);

// templates.c and linear.c

void templates_propose(struct inference *inference, struct point *point);
void linear_propose(struct inference *inference, struct point *point);

// selection.c

// Appends the conditions that hold and do not follow from the others.
void selection_add(struct inference *inference, const struct point *point,
                   struct invariants *found);
