// What rewrites are written with. Private to this layer.
//
// No node moves while a public constructor runs, so rules pass pointers to nodes. A rewriter gets a
// draft that is not all constants and that its bounds do not decide, with commutative operands in
// order. It returns an equal node, or NULL to keep the draft. The result depends only on the
// operands' structure, never on which terms exist already, so that runs can be replayed.
#pragma once
#include "term/bounds.h"
#include "term/intern.h"

// Counts a use of a rule. `terms` must be in scope.
#define REWRITE(NAME, result) (terms->hits[RULE_##NAME]++, (result))

node_t make_not(struct terms *terms, node_t operand);
node_t make_binary(struct terms *terms, enum term_op op, node_t left, node_t right);
node_t make_convert(struct terms *terms, enum term_op op, node_t operand, unsigned width);
node_t make_extract(struct terms *terms, node_t operand, unsigned low, unsigned width);
node_t make_concat(struct terms *terms, node_t high, node_t low);
node_t make_ite(struct terms *terms, node_t condition, node_t then, node_t otherwise);
// The draft's operation, with `replacement` for the operand at `index`.
node_t make_with(struct terms *terms, node_t draft, unsigned index, node_t replacement);
node_t make_table(struct terms *terms, const term_t *entries, uint32_t count, node_t index);

node_t rewrite_extract(struct terms *terms, node_t operand, unsigned low, unsigned width);
node_t rewrite_concat(struct terms *terms, node_t high, node_t low);
node_t rewrite_extension(struct terms *terms, enum term_op op, node_t operand, unsigned width);
node_t rewrite_shift(struct terms *terms, enum term_op op, node_t value, node_t amount);
node_t rewrite_bitwise(struct terms *terms, enum term_op op, node_t a, node_t b)
    __attribute__((nonnull));
node_t rewrite_add(struct terms *terms, node_t a, node_t b);
node_t rewrite_sub(struct terms *terms, node_t a, node_t b);
node_t rewrite_mul(struct terms *terms, node_t a, node_t b);
node_t rewrite_division(struct terms *terms, enum term_op op, node_t a, node_t b);
node_t rewrite_comparison(struct terms *terms, enum term_op op, node_t a, node_t b);
node_t rewrite_overflow(struct terms *terms, enum term_op op, node_t a, node_t b);
node_t rewrite_ite(struct terms *terms, node_t condition, node_t then, node_t otherwise);
// For a sum, OR or XOR whose operands have no bit in common.
node_t rewrite_disjoint(struct terms *terms, node_t a, node_t b);
// For an operation on a choice among constants.
node_t rewrite_choice(struct terms *terms, node_t draft);

static inline node_t first(const struct terms *terms, node_t node) {
  return term_node(terms, node->operands[0]);
}
static inline node_t second(const struct terms *terms, node_t node) {
  return term_node(terms, node->operands[1]);
}
static inline node_t third(const struct terms *terms, node_t node) {
  return term_node(terms, node->operands[2]);
}

static inline bool is_constant(node_t node) { return node->op == TERM_CONSTANT; }
static inline bool is_narrow(node_t node) { return node->width <= 64; }
static inline bool is_word(node_t node) { return is_constant(node) && is_narrow(node); }
static inline bool is_extension(node_t node) {
  return node->op == TERM_ZEXT || node->op == TERM_SEXT;
}

// Whether the node is a constant with `low` for its first word and `fill` for the others.
static inline bool is_pattern(node_t node, uint64_t low, uint64_t fill) {
  if (!is_constant(node))
    return false;
  for (unsigned bit = 0; bit < node->width; bit += 64) {
    uint64_t mask = width_mask(min_u64(node->width - bit, 64));
    if (node_words(node)[bit / 64] != ((bit ? fill : low) & mask))
      return false;
  }
  return true;
}
static inline bool is_zero(node_t node) { return is_pattern(node, 0, 0); }
static inline bool is_one(node_t node) { return is_pattern(node, 1, 0); }
static inline bool is_all_ones(node_t node) { return is_pattern(node, UINT64_MAX, UINT64_MAX); }

// Whether the node is `op` with a constant on the right.
static inline bool has_constant(const struct terms *terms, node_t node, enum term_op op) {
  return node->op == op && is_constant(second(terms, node));
}

// If `node` is `op` of `operand` and another, in either order, the other. Otherwise NULL.
static inline node_t other_operand(const struct terms *terms, node_t node, enum term_op op,
                                   node_t operand) {
  if (node->op != op)
    return NULL;
  if (first(terms, node) == operand)
    return second(terms, node);
  return second(terms, node) == operand ? first(terms, node) : NULL;
}

static inline bool is_never_negative(node_t node) {
  return is_narrow(node) ? node->bounds.high < width_sign(node->width) : node->op == TERM_ZEXT;
}

static inline unsigned bit_length(uint64_t value) {
  return value ? 64 - (unsigned)__builtin_clzll(value) : 0;
}

// How many bits hold every value of the node, as unsigned and as signed.
static inline unsigned unsigned_length(node_t node) {
  if (is_narrow(node))
    return bit_length(node->bounds.high);
  return node->op == TERM_ZEXT ? node_operand_width(node) : node->width;
}
static inline unsigned signed_length(node_t node) {
  if (!is_narrow(node))
    return is_extension(node) ? node_operand_width(node) + (node->op == TERM_ZEXT) : node->width;
  struct signed_range range = node_signed_range(node, node->bounds);
  unsigned length = 1 + bit_length((range.low ^ range.low >> 63) | (range.high ^ range.high >> 63));
  return node->op == TERM_SEXT ? min_u64(length, node_operand_width(node)) : length;
}

static inline node_t make_truth(const struct terms *terms, bool truth) {
  return term_node(terms, truth ? TERM_TRUE : TERM_FALSE);
}
static inline node_t make_zero(struct terms *terms, unsigned width) {
  return make_constant(terms, width, 0);
}
static inline node_t make_all_ones(struct terms *terms, unsigned width) {
  return make_not(terms, make_zero(terms, width));
}
static inline node_t make_negation(struct terms *terms, node_t operand) {
  return make_binary(terms, TERM_SUB, make_zero(terms, operand->width), operand);
}
static inline node_t make_with_word(struct terms *terms, enum term_op op, node_t left,
                                    uint64_t right) {
  return make_binary(terms, op, left, make_constant(terms, left->width, right));
}
// Truncates, or extends with `op`.
static inline node_t make_resize(struct terms *terms, enum term_op op, node_t operand,
                                 unsigned width) {
  return width < operand->width ? make_extract(terms, operand, 0, width)
                                : make_convert(terms, op, operand, width);
}
