// Between register values and terms.
#pragma once
#include "ir/value.h"

static inline term_t value_term(struct terms *terms, struct value value, unsigned width) {
  return value_is_term(value) ? value.term : term_constant(terms, width, value.bits);
}

static inline bool value_has_unset(struct value value) {
  return (value.tag & (TAG_TERM | TAG_POISON)) == TAG_TERM && value.shadow;
}

// The mask of the value's unset bits.
static inline term_t value_unset_bits(struct terms *terms, struct value value, unsigned width) {
  return value_has_unset(value) ? value.shadow : term_zeros(terms, width);
}

// The simplest value for a term and a mask of unset bits, which may be TERM_NONE.
static inline struct value value_from(struct terms *terms, term_t term, term_t unset,
                                      uint64_t origin) {
  if (unset && term_is_constant(terms, unset) &&
      unset == term_zeros(terms, term_width(terms, unset)))
    unset = TERM_NONE;
  if (!unset && term_is_constant(terms, term) && term_width(terms, term) <= 64)
    return value_pointer(term_constant_value(terms, term), origin);
  return (struct value){.term = term, .shadow = unset, .tag = TAG_TERM | origin};
}

// `condition ? a : b`, for values that are not poison.
static inline struct value value_choose(struct terms *terms, term_t condition, struct value a,
                                        struct value b, unsigned width) {
  term_t term =
      term_ite(terms, condition, value_term(terms, a, width), value_term(terms, b, width));
  term_t unset = TERM_NONE;
  if (value_has_unset(a) || value_has_unset(b))
    unset = term_ite(terms, condition, value_unset_bits(terms, a, width),
                     value_unset_bits(terms, b, width));
  return value_from(terms, term, unset,
                    value_origin(a) == value_origin(b) ? value_origin(a) : ORIGIN_MIXED);
}

static inline term_t term_resize(struct terms *terms, term_t term, unsigned width, bool is_signed) {
  return width < term_width(terms, term)
             ? term_extract(terms, term, 0, width)
             : term_convert(terms, is_signed ? TERM_SEXT : TERM_ZEXT, term, width);
}

static inline struct value value_resize(struct terms *terms, struct value value, unsigned from,
                                        unsigned to) {
  if (from == to)
    return value;
  term_t unset = value_has_unset(value) ? term_resize(terms, value.shadow, to, false) : TERM_NONE;
  return value_from(terms, term_resize(terms, value_term(terms, value, from), to, false), unset,
                    origin_of_mixture(value_origin(value), 0));
}

// `term OP constant`.
static inline term_t term_with(struct terms *terms, enum term_op op, term_t term,
                               uint64_t constant) {
  return term_binary(terms, op, term, term_constant(terms, term_width(terms, term), constant));
}

static inline term_t term_is_not(struct terms *terms, term_t term, uint64_t constant) {
  return term_not(terms, term_with(terms, TERM_EQ, term, constant));
}

// Whether the term is from `low` to `high`, unsigned and inclusive.
static inline term_t term_within(struct terms *terms, term_t term, uint64_t low, uint64_t high) {
  if (low == high)
    return term_with(terms, TERM_EQ, term, low);
  term_t span = term_constant(terms, term_width(terms, term), high - low);
  return term_not(terms, term_binary(terms, TERM_ULT, span, term_with(terms, TERM_SUB, term, low)));
}

static inline term_t term_and(struct terms *terms, term_t a, term_t b) {
  return term_binary(terms, TERM_AND, a, b);
}

static inline term_t term_or(struct terms *terms, term_t a, term_t b) {
  return term_binary(terms, TERM_OR, a, b);
}
