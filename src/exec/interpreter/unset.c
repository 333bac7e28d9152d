#include "exec/interpreter/unset.h"

#include "exec/interpreter/operate.h"

// An operand, with the least and greatest values that its unset bits allow.
struct span {
  term_t value, unset, least, most;
};

static struct span span_of(struct terms *terms, term_t value, term_t unset) {
  return (struct span){value, unset, term_and(terms, value, term_not(terms, unset)),
                       term_or(terms, value, unset)};
}

static term_t differ(struct terms *terms, term_t a, term_t b) {
  return term_binary(terms, TERM_XOR, a, b);
}

static term_t all_if_any(struct terms *terms, term_t unset, unsigned width) {
  return term_convert(terms, TERM_SEXT, term_is_not(terms, unset, 0), width);
}

// Every bit from the lowest unset one up.
static term_t smear_up(struct terms *terms, term_t unset) {
  term_t zero = term_zeros(terms, term_width(terms, unset));
  return term_or(terms, unset, term_binary(terms, TERM_SUB, zero, unset));
}

// An unset bit of one factor reaches only as far down as the other factor's lowest possible 1.
static term_t product_bits(struct terms *terms, struct span a, struct span b) {
  term_t from_a = term_binary(terms, TERM_MUL, smear_up(terms, a.unset), b.most);
  term_t from_b = term_binary(terms, TERM_MUL, smear_up(terms, b.unset), a.most);
  return smear_up(terms, term_or(terms, from_a, from_b));
}

static struct span unsign(struct terms *terms, struct span a) {
  unsigned width = term_width(terms, a.value);
  term_t sign = term_with(terms, TERM_SHL, term_constant(terms, width, 1), width - 1);
  return span_of(terms, differ(terms, a.value, sign), a.unset);
}

// Whether the operation's results at the two extremes differ.
static term_t extremes_differ(struct exec *exec, enum opcode op, struct span a, struct span b) {
  return differ(exec->terms, operation_term(exec, op, a.least, b.most),
                operation_term(exec, op, a.most, b.least));
}

term_t unset_bits(struct exec *exec, enum opcode op, unsigned width, struct value left,
                  struct value right) {
  struct terms *terms = exec->terms;
  unsigned result_width = exec->at->width, right_width = op == OP_INDEX ? exec->at->extra : width;
  struct span a =
      span_of(terms, value_term(terms, left, width), value_unset_bits(terms, left, width));
  struct span b = span_of(terms, value_term(terms, right, right_width),
                          value_unset_bits(terms, right, right_width));
  if (op == OP_INDEX) // an address is of no use unless all of it is set
    return term_or(terms, a.unset, all_if_any(terms, b.unset, width));
  term_t either = term_or(terms, a.unset, b.unset);
  switch (op) {
  case OP_AND:
  case OP_OR:
  case OP_ADD:
    return term_or(terms, op == OP_ADD ? either : term_zeros(terms, width),
                   differ(terms, operation_term(exec, op, a.least, b.least),
                          operation_term(exec, op, a.most, b.most)));
  case OP_XOR: return either;
  case OP_SUB: return term_or(terms, either, extremes_differ(exec, op, a, b));
  case OP_MUL: return product_bits(terms, a, b);
  case OP_SHL:
  case OP_LSHR:
  case OP_ASHR:
    return term_or(terms, operation_term(exec, op, a.unset, b.value),
                   all_if_any(terms, b.unset, width));
  case OP_EQ:
  case OP_NE: {
    term_t known_to_differ =
        term_and(terms, differ(terms, a.value, b.value), term_not(terms, either));
    return term_and(terms, term_is_not(terms, either, 0),
                    term_with(terms, TERM_EQ, known_to_differ, 0));
  }
  case OP_ULT:
  case OP_ULE: return extremes_differ(exec, op, a, b);
  case OP_SLT:
  case OP_SLE:
    return extremes_differ(exec, op == OP_SLT ? OP_ULT : OP_ULE, unsign(terms, a),
                           unsign(terms, b));
  case OP_LEADING_ZEROS:
  case OP_TRAILING_ZEROS: return all_if_any(terms, extremes_differ(exec, op, a, b), width);
  case OP_TRUNCATE:
  case OP_ZERO_EXTEND:
  case OP_SIGN_EXTEND: return operation_term(exec, op, a.unset, a.unset);
  default: return all_if_any(terms, either, result_width);
  }
}
