// Translation to Z3, children first, with each term done once.
#include "solver/backend/z3/translate.h"
#include "solver/backend/z3/bits.h"

typedef Z3_ast binary_maker(Z3_context, Z3_ast, Z3_ast);

static binary_maker *const binary_makers[TERM_OP_COUNT] = {
    [TERM_CONCAT] = Z3_mk_concat, [TERM_ADD] = Z3_mk_bvadd,   [TERM_SUB] = Z3_mk_bvsub,
    [TERM_MUL] = Z3_mk_bvmul,     [TERM_UDIV] = Z3_mk_bvudiv, [TERM_SDIV] = Z3_mk_bvsdiv,
    [TERM_UREM] = Z3_mk_bvurem,   [TERM_SREM] = Z3_mk_bvsrem, [TERM_AND] = Z3_mk_bvand,
    [TERM_OR] = Z3_mk_bvor,       [TERM_XOR] = Z3_mk_bvxor,   [TERM_SHL] = Z3_mk_bvshl,
    [TERM_LSHR] = Z3_mk_bvlshr,   [TERM_ASHR] = Z3_mk_bvashr, [TERM_EQ] = Z3_mk_eq,
    [TERM_ULT] = Z3_mk_bvult,     [TERM_SLT] = Z3_mk_bvslt,
};

static binary_maker *const boolean_makers[TERM_OP_COUNT] = {
    [TERM_AND] = z3_both, [TERM_OR] = z3_either, [TERM_XOR] = Z3_mk_xor};

Z3_ast z3_input(Z3_context context, uint32_t index) {
  return Z3_mk_const(context, Z3_mk_int_symbol(context, (int)index), Z3_mk_bv_sort(context, 8));
}

static Z3_ast bits_of(const struct z3_translation *translation, term_t term) {
  Z3_ast known = translation->known.at[term];
  return term_width(translation->terms, term) == 1 ? z3_bit_of(translation->context, known) : known;
}

static Z3_ast constant(Z3_context context, const struct term_node *node) {
  if (node->width == 1)
    return node->value ? Z3_mk_true(context) : Z3_mk_false(context);
  Z3_ast result = NULL;
  for (unsigned bit = 0; bit < node->width; bit += 64) {
    Z3_ast word = z3_word(context, min_u64(node->width - bit, 64), node_words(node)[bit / 64]);
    result = result ? Z3_mk_concat(context, word, result) : word;
  }
  return result;
}

// Chooses among the entries from `first` on by the index's lowest bits, which are at most 32.
static Z3_ast select_entry(const struct z3_translation *translation, const struct term_node *node,
                           Z3_ast index, uint64_t first, unsigned bits) {
  uint32_t last = node_table_count(node) - 1;
  if (!bits || first >= last)
    return translation->known.at[node_table_entries(node)[min_u64(first, last)]];
  Z3_ast lower = select_entry(translation, node, index, first, bits - 1);
  Z3_ast upper = select_entry(translation, node, index, first + width_sign(bits), bits - 1);
  Z3_context context = translation->context;
  return lower == upper ? lower
                        : Z3_mk_ite(context, z3_bit_is_set(context, index, bits - 1), upper, lower);
}

static Z3_ast table(const struct z3_translation *translation, const struct term_node *node) {
  Z3_context context = translation->context;
  Z3_ast index = bits_of(translation, node_table_index(node));
  uint32_t last = node_table_count(node) - 1;
  unsigned bits = 32 - (unsigned)__builtin_clz(last);
  Z3_ast in_range = Z3_mk_bvult(context, index, z3_word(context, z3_width(context, index), last));
  return Z3_mk_ite(context, in_range, select_entry(translation, node, index, 0, bits),
                   translation->known.at[node_table_entries(node)[last]]);
}

// Computes with room to spare, and sees whether the result is its own low part, extended.
static Z3_ast overflows(Z3_context context, const struct term_node *node, Z3_ast a, Z3_ast b) {
  unsigned width = node_operand_width(node);
  Z3_ast (*extend)(Z3_context, unsigned, Z3_ast) =
      node->op == TERM_UMUL_OVERFLOWS ? Z3_mk_zero_ext : Z3_mk_sign_ext;
  binary_maker *make = node->op == TERM_SADD_OVERFLOWS   ? Z3_mk_bvadd
                       : node->op == TERM_SSUB_OVERFLOWS ? Z3_mk_bvsub
                                                         : Z3_mk_bvmul;
  unsigned spare = make == Z3_mk_bvmul ? width : 1;
  Z3_ast exact = make(context, extend(context, spare, a), extend(context, spare, b));
  Z3_ast wrapped = extend(context, spare, z3_slice(context, exact, 0, width));
  return Z3_mk_not(context, Z3_mk_eq(context, exact, wrapped));
}

static Z3_ast on_bits(struct z3_translation *translation, const struct term_node *node) {
  Z3_context context = translation->context;
  Z3_ast a = bits_of(translation, node->operands[0]);
  Z3_ast b = node->arity == 2 ? bits_of(translation, node->operands[1]) : NULL;
  if (binary_makers[node->op])
    return binary_makers[node->op](context, a, b);
  if (node->op == TERM_FLOAT_DIGITS) {
    Z3_ast digits = z3_digits(context, a, b, term_bounds(translation->terms, node->operands[1]));
    translation->has_unknowns |= !digits;
    return digits ? digits : Z3_mk_fresh_const(context, "digits", Z3_get_sort(context, a));
  }
  if (term_op_is_float(node->op))
    return z3_float(context, node, a, b);
  switch (node->op) {
  case TERM_EXTRACT: return z3_slice(context, a, node_extract_low(node), node->width);
  case TERM_NOT: return Z3_mk_bvnot(context, a);
  case TERM_ZEXT: return Z3_mk_zero_ext(context, node->width - node_operand_width(node), a);
  case TERM_SEXT: return Z3_mk_sign_ext(context, node->width - node_operand_width(node), a);
  default: return overflows(context, node, a, b);
  }
}

static Z3_ast translate_node(struct z3_translation *translation, const struct term_node *node) {
  Z3_context context = translation->context;
  const Z3_ast *known = translation->known.at;
  const term_t *operands = node->operands;
  switch (node->op) {
  case TERM_CONSTANT: return constant(context, node);
  case TERM_INPUT: return z3_input(context, node_input_index(node));
  case TERM_TABLE: return table(translation, node);
  case TERM_ITE:
    return Z3_mk_ite(context, known[operands[0]], known[operands[1]], known[operands[2]]);
  default: break;
  }
  if (node->width > 1)
    return on_bits(translation, node);
  if (node->op == TERM_NOT)
    return Z3_mk_not(context, known[operands[0]]);
  if (boolean_makers[node->op])
    return boolean_makers[node->op](context, known[operands[0]], known[operands[1]]);
  Z3_ast result = on_bits(translation, node);
  bool is_boolean = node->op >= TERM_EQ && node->op <= TERM_FLT;
  return is_boolean ? result : z3_equals_word(context, result, 1);
}

static bool is_translated(void *translation, term_t term) {
  return ((struct z3_translation *)translation)->known.at[term];
}

Z3_ast z3_translate(struct z3_translation *translation, term_t root, size_t max_nodes) {
  const struct terms *terms = translation->terms;
  while (translation->known.count < terms_limit(terms))
    VECTOR_PUSH(translation->known, NULL);
  if (!translation->stack.count || translation->stack.at[0] != root) {
    translation->stack.count = 0;
    VECTOR_PUSH(translation->stack, root);
  }
  for (term_t term; max_nodes-- && (term = term_walk_next(terms, &translation->stack, is_translated,
                                                          translation));)
    translation->known.at[term] = translate_node(translation, term_node(terms, term));
  return translation->known.at[root];
}

size_t z3_translation_purge(struct z3_translation *translation) {
  size_t forgotten = 0;
  translation->stack.count = 0;
  for (term_t term = 0; term < translation->known.count; term++)
    if (translation->known.at[term] && !term_is_marked(translation->terms, term)) {
      translation->known.at[term] = NULL;
      forgotten++;
    }
  return forgotten;
}

void z3_translation_free(struct z3_translation *translation) {
  VECTOR_FREE(translation->known);
  VECTOR_FREE(translation->stack);
}
