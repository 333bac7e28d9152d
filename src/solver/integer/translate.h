// States terms over the integers.
//
// A term of w bits becomes a form that is equal to it modulo 2 to the w, so sums and multiples need
// no care for wrapping. Only where its value matters, as in a comparison, is it read as signed or
// unsigned, and that costs a quotient only if its span crosses the edge.
#pragma once
#include "solver/context.h"
#include "solver/integer/system.h"

// Past these, a term is a bounded unknown.
enum { MOST_TERM_DEPTH = 160, MOST_OPEN_COLUMNS = MOST_COLUMNS - 24 };

// Adjacent input bytes that are one variable, or one byte.
struct word {
  term_t term;
  struct form form;
  enum { WORD_BYTE, WORD_UNLINKED, WORD_LINKED } kind; // linked to variables for its bytes
  struct form whole, bytes; // once it is linked: its unsigned value, and the sum that equals it
};

// What the conditions that compare a term with constants say of it.
struct premise {
  struct arc arc;
  uint64_t why;
};

struct translation {
  struct solver *solver;
  struct system system;
  struct slots places, premise_places; // a term's place in `forms`, and in `premises`
  VECTOR(struct form) forms;
  VECTOR(struct premise) premises;
  VECTOR(struct word) words;
  unsigned depth;
  bool probes;     // the simplex is asked whether a value can wrap, before it is given a carry
  bool is_crowded; // the query has proved too large to state whole
  bool is_relaxed; // some term is only a bounded unknown, so a solution may be no model
};

static inline const struct term_node *node_of(const struct translation *it, term_t term) {
  return term_node(it->solver->terms, term);
}

static inline struct premise *premise_of(const struct translation *it, term_t term) {
  return slots_have(&it->premise_places, term)
             ? &it->premises.at[slots_get(&it->premise_places, term)]
             : NULL;
}

static inline bool is_comparison(const struct term_node *node) {
  return node->op >= TERM_EQ && node->op <= TERM_SLT;
}

static inline bool is_overflow_test(const struct term_node *node) {
  return node->op >= TERM_SADD_OVERFLOWS && node->op <= TERM_UMUL_OVERFLOWS &&
         node_operand_width(node) <= 64;
}

static inline bool is_full(const struct simplex *simplex) {
  return simplex->column_count > MOST_OPEN_COLUMNS || simplex->row_count > MOST_ROWS / 2;
}

// The term's value as a signed or an unsigned integer.
struct form translate_value(struct translation *it, term_t term, bool is_signed);
struct test translate_test(struct translation *it, term_t condition);
// The exact result of the operation whose overflow the node tests, and the span that fits.
struct form translate_unwrapped(struct translation *it, const struct term_node *node,
                                struct span *fitting);
// A variable for a term of at most 64 bits, given its unsigned and its signed span.
struct form translate_as_variable(struct translation *it, term_t term, const struct span spans[2],
                                  bool is_signed);
