// Short forms of Z3's bit-vector constructors, for the translation.
#pragma once
#include "term/node.h"

#include <z3.h>

static inline unsigned z3_width(Z3_context context, Z3_ast bits) {
  return Z3_get_bv_sort_size(context, Z3_get_sort(context, bits));
}

static inline Z3_ast z3_word(Z3_context context, unsigned width, uint64_t value) {
  return Z3_mk_unsigned_int64(context, value, Z3_mk_bv_sort(context, width));
}

static inline Z3_ast z3_slice(Z3_context context, Z3_ast bits, unsigned low, unsigned width) {
  return Z3_mk_extract(context, low + width - 1, low, bits);
}

static inline Z3_ast z3_equals_word(Z3_context context, Z3_ast bits, uint64_t value) {
  return Z3_mk_eq(context, bits, z3_word(context, z3_width(context, bits), value));
}

static inline Z3_ast z3_bit_is_set(Z3_context context, Z3_ast bits, unsigned bit) {
  return z3_equals_word(context, z3_slice(context, bits, bit, 1), 1);
}

static inline Z3_ast z3_bit_of(Z3_context context, Z3_ast truth) {
  return Z3_mk_ite(context, truth, z3_word(context, 1, 1), z3_word(context, 1, 0));
}

static inline Z3_ast z3_both(Z3_context context, Z3_ast a, Z3_ast b) {
  return Z3_mk_and(context, 2, (Z3_ast[]){a, b});
}

static inline Z3_ast z3_either(Z3_context context, Z3_ast a, Z3_ast b) {
  return Z3_mk_or(context, 2, (Z3_ast[]){a, b});
}

// A floating-point node on the bits of its operands; `b` is NULL if it has only one. A comparison
// gives a Boolean, and anything else gives bits.
Z3_ast z3_float(Z3_context context, const struct term_node *node, Z3_ast a, Z3_ast b);
// TERM_FLOAT_DIGITS, given what is known of its request. NULL unless that has a known scale, count
// and word.
Z3_ast z3_digits(Z3_context context, Z3_ast mantissa, Z3_ast request, struct bounds known);
