// A system of constraints on integers. Its values are linear forms. What is not linear gets a new
// variable: a quotient is tied to its dividend by bounds, while choices and products are only
// listed, and system_solve enforces them when a solution breaks them.
#pragma once
#include "solver/integer/simplex.h"

// The low bits of a set of reasons are the caller's. The search has the rest.
enum { CALLER_REASONS = 64 };

// constant + a sum of monomials, which are sorted by variable and have no factor of 0
struct form {
  number constant;
  struct span span; // implied by the system
  uint64_t why;     // what the span rests on, and the form's being what it was made to be
  uint32_t first, count;
};

// That a form is at most 0, or that it is 0.
struct test {
  struct form form;
  bool is_equality;
};

static inline struct span test_span(const struct test *test) {
  return test->is_equality ? span_only(0) : span_at_most(0);
}

struct choice {
  struct test test;
  struct form result, then, otherwise;
};

struct product {
  struct form result, factors[2];
};

// The result of another operation on two forms, kept so that it is made once.
struct pair {
  struct form result, a, b;
  enum pair_kind { PAIR_QUOTIENT, PAIR_PRODUCT, PAIR_COMMON_BITS } kind;
};

struct system {
  struct simplex simplex;
  VECTOR(struct monomial) monomials;
  // By variable: for a sum, its monomials; for any other, its span before the search.
  VECTOR(struct form) meanings;
  VECTOR(struct choice) choices;
  VECTOR(struct product) products;
  VECTOR(struct pair) pairs;
};

void system_reset(struct system *system, uint64_t most_work);
void system_free(struct system *system);

static inline struct form form_constant(number value) {
  return (struct form){.constant = value, .span = span_only(value)};
}

struct form form_of_variable(struct system *system, uint32_t variable);
// A new variable. The search starts from `value`.
struct form form_variable(struct system *system, struct span span, uint64_t why, number value);
// a + factor * b
struct form form_sum(struct system *system, const struct form *a, number factor,
                     const struct form *b);
// factor * a + constant
struct form form_affine(struct system *system, number factor, const struct form *a,
                        number constant);
// Rounded down; the divisor is positive.
struct form form_quotient(struct system *system, const struct form *dividend, number divisor);
struct form form_remainder(struct system *system, const struct form *dividend, number divisor);
struct form form_choice(struct system *system, const struct test *test, const struct form *then,
                        const struct form *otherwise);
// 1 if the test holds, and else 0.
struct form form_flag(struct system *system, const struct test *test);
struct form form_product(struct system *system, const struct form *a, const struct form *b);
// The dividend is not negative, and the divisor is positive.
struct form form_division(struct system *system, const struct form *dividend,
                          const struct form *divisor, bool wants_rest);
// The greatest value that a | b can have.
static inline number all_bits_of(const struct form *a, const struct form *b) {
  return UINT64_MAX >> __builtin_clzll((uint64_t)(a->span.high | b->span.high | 1));
}
// An unknown within the bounds that a & b has. Both are unsigned, of at most 64 bits.
struct form form_common_bits(struct system *system, const struct form *a, const struct form *b);

bool forms_are_equal(const struct system *system, const struct form *a, const struct form *b);
// In the current solution, with each variable rounded down. It saturates, and means nothing past
// 128 bits.
number form_value(const struct system *system, const struct form *form);
// What the bounds now in force say of the form.
struct limits form_limits(struct system *system, const struct form *form);

// Bounds the form, until the simplex takes that back.
void system_bound(struct system *system, const struct form *form, struct span span, reasons why);
void system_undo(struct system *system, struct simplex_mark mark);
// Bounds it for good, and narrows its span.
void system_require(struct system *system, struct form *form, struct span span, uint64_t why);
// Requires that the form is 0, and adds what follows modulo the divisors that the system has.
void system_require_zero(struct system *system, struct form *form, uint64_t why);

// Narrows the form's span to what its variables' spans now allow.
void form_refresh(const struct system *system, struct form *form);
// Narrows the form's span to each side of this one that the simplex shows it cannot pass.
void form_probe(struct system *system, struct form *form, struct span span);

// Ties a product of sums to the products of their variables, so that polynomials which are equal
// are found to be. The new variables only have bounds, and the search does not enforce them.
void system_expand(struct system *system, const struct product *product);

// What to split on when a variable's value is a fraction. Each way has problems that defeat it.
enum split_style {
  // The variable less the whole part of its row, as for a Gomory cut. That settles 2x = 2y + 1 and
  // other questions of divisibility at once, but its factors tend to grow.
  SPLIT_ROWS,
  SPLIT_VARIABLES,
  SPLIT_MIXED,
  SPLIT_STYLES
};

// True if it found a solution. Otherwise the simplex has failed, or has the conflict.
bool system_solve(struct system *system, enum split_style style);
