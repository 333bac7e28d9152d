// An exact simplex over bounded variables, in the form that SMT solvers use (Dutertre and de
// Moura). Bounds can be tightened and taken back, and a contradiction names the bounds that it
// rests on.
//
// Each row has integer coefficients and one denominator. A variable that is not basic always has an
// integer value within its bounds.
#pragma once
#include "base/vector.h"
#include "solver/integer/number.h"

enum { MOST_COLUMNS = 128, MOST_ROWS = 384 };

// A set of assumptions, one bit for each. The simplex only unites them.
typedef unsigned __int128 reasons;

struct monomial {
  number factor;
  uint32_t variable;
};

// denominator * basic = the sum of factors[c] * (the variable of column c) = numerator
struct row {
  number denominator, numerator;
  uint32_t basic;
  number factors[MOST_COLUMNS];
};

struct limits {
  struct span span;
  reasons why_low, why_high;
};

struct variable {
  struct limits limits;
  number value;    // if it is not basic
  struct row *row; // if it is
  uint32_t column;
};

struct old_limits {
  struct limits limits;
  uint32_t variable;
};

struct simplex {
  VECTOR(struct variable) variables;
  VECTOR(struct old_limits) trail;
  struct row *rows[MOST_ROWS]; // those past the count are spare, or NULL
  uint32_t columns[MOST_COLUMNS];
  uint32_t row_count, column_count;
  bool has_failed; // a number, the tableau or the work grew too large, so nothing can be trusted
  bool is_contradictory;
  reasons conflict;
  uint64_t work, most_work;
};

struct simplex_mark {
  size_t variables, trail;
};

void simplex_reset(struct simplex *simplex, uint64_t most_work);
void simplex_free(struct simplex *simplex);

// Variables are numbered in order of creation. These return 0 if there is no room, and fail.
uint32_t simplex_add_variable(struct simplex *simplex, struct span span, reasons why, number value);
// A variable with no bounds that is equal to a sum of others.
uint32_t simplex_add_sum(struct simplex *simplex, const struct monomial *sum, uint32_t count);

void simplex_bound(struct simplex *simplex, uint32_t variable, struct span span, reasons why);
void simplex_contradict(struct simplex *simplex, reasons why);
// True if the variables now have rational values within their bounds.
bool simplex_solve(struct simplex *simplex);

// Rounded down.
static inline number simplex_value(const struct simplex *simplex, uint32_t variable) {
  const struct variable *it = &simplex->variables.at[variable];
  return it->row ? floor_quotient(it->row->numerator, it->row->denominator) : it->value;
}

static inline struct simplex_mark simplex_mark(const struct simplex *simplex) {
  return (struct simplex_mark){simplex->variables.count, simplex->trail.count};
}
// Takes back the bounds and sums since the mark. No other variable may have been added.
void simplex_undo(struct simplex *simplex, struct simplex_mark mark);
