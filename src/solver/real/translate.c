#include "solver/real/translate.h"

#include "base/alloc.h"
#include "term/node.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MANTISSA_BITS = 64 };

// What a term is made of, as far as the reals can tell. Its operation is TERM_INPUT if it is an
// unknown, and TERM_CONCAT if it is its first operand with the sign that its second one gives.
struct recipe {
  enum term_op op;
  term_t operands[3];
};

Z3_ast real_constant(const struct real_translation *translation, term_t constant) {
  Z3_context context = translation->context;
  const struct term_node *node = term_node(translation->terms, constant);
  if (node->width == 1)
    return node->value ? Z3_mk_true(context) : Z3_mk_false(context);
  union {
    float narrow;
    double middle;
    long double wide;
  } bits = {0};
  memcpy(&bits, node_words(node), node->width / 8);
  long double value = node->width == 32 ? bits.narrow : node->width == 64 ? bits.middle : bits.wide;
  if (!isfinite(value))
    return NULL;
  int exponent;
  frexpl(value, &exponent);
  // Each binary place needs one decimal place, so this is exact.
  char *digits = xformat("%.*Lf", exponent < MANTISSA_BITS ? MANTISSA_BITS - exponent : 0, value);
  Z3_ast numeral = Z3_mk_numeral(context, digits, Z3_mk_real_sort(context));
  free(digits);
  return numeral;
}

static term_t sign_of(struct terms *terms, term_t number) {
  return term_extract(terms, number, term_width(terms, number) - 1, 1);
}

// Negation and fabs are operations on bits, which rewriting may have taken apart.
static struct recipe recipe_by_sign(struct real_translation *translation, term_t term) {
  struct terms *terms = translation->terms;
  unsigned width = term_width(terms, term);
  struct term_node node = *term_node(terms, term);
  term_t sign = term_concat(terms, TERM_TRUE, term_constant(terms, width - 1, 0));
  if (node.op == TERM_XOR && node.operands[1] == sign)
    return (struct recipe){TERM_CONCAT, {node.operands[0], TERM_TRUE}};
  term_t magnitude = term_extract(terms, term, 0, width - 1), base;
  node = *term_node(terms, magnitude);
  if (node.op == TERM_EXTRACT && !node_extract_low(&node) && node.operands[0] != term &&
      term_width(terms, node.operands[0]) == width) {
    base = node.operands[0];
  } else {
    uint64_t *first = map_slot(&translation->magnitudes, magnitude);
    base = (term_t)(*first = *first ? *first : term);
  }
  if (base == term)
    return (struct recipe){.op = TERM_INPUT};
  return (struct recipe){
      TERM_CONCAT,
      {base, term_binary(terms, TERM_XOR, sign_of(terms, base), sign_of(terms, term))}};
}

static struct recipe recipe_of(struct real_translation *translation, term_t term) {
  const struct term_node *node = term_node(translation->terms, term);
  if (node->op == TERM_CONSTANT)
    return (struct recipe){.op = TERM_CONSTANT};
  struct recipe own = {node->op, {node->operands[0], node->operands[1], node->operands[2]}};
  switch (node->op) {
  case TERM_ITE:
  case TERM_FADD:
  case TERM_FSUB:
  case TERM_FMUL:
  case TERM_FDIV:
  case TERM_FSQRT:
  case TERM_FEQ:
  case TERM_FLT:
  case TERM_FLOAT_TO_FLOAT: return own;
  case TERM_AND:
  case TERM_OR:
  case TERM_XOR:
  case TERM_NOT: return node->width == 1 ? own : recipe_by_sign(translation, term);
  default:
    return node->width == 1 ? (struct recipe){.op = TERM_INPUT} : recipe_by_sign(translation, term);
  }
}

static Z3_ast fresh(struct real_translation *translation, bool is_boolean) {
  Z3_context context = translation->context;
  return Z3_mk_fresh_const(context, "x",
                           is_boolean ? Z3_mk_bool_sort(context) : Z3_mk_real_sort(context));
}

static Z3_ast zero(Z3_context context) { return Z3_mk_real(context, 0, 1); }

// An infinity is beyond every float, and a NaN stands for no number.
static struct exact translate_constant(struct real_translation *translation, term_t term) {
  struct terms *terms = translation->terms;
  Z3_context context = translation->context;
  Z3_ast value = real_constant(translation, term);
  if (value)
    return (struct exact){value, NULL};
  if (term_binary(terms, TERM_FEQ, term, term) == TERM_FALSE)
    return (struct exact){zero(context), Z3_mk_false(context)};
  char *digits = xformat("%s1%05000d", sign_of(terms, term) == TERM_TRUE ? "-" : "", 0);
  value = Z3_mk_numeral(context, digits, Z3_mk_real_sort(context));
  free(digits);
  return (struct exact){value, NULL};
}

// The sign bit of a float says on which side of zero it is.
static void tie_sign(struct real_translation *translation, term_t number, Z3_ast value) {
  Z3_context context = translation->context;
  term_t sign = sign_of(translation->terms, number);
  bool is_constant = term_is_constant(translation->terms, sign);
  uint64_t known = map_get(&translation->numbers, sign);
  if (!known && !is_constant)
    return;
  Z3_ast is_negative =
      is_constant ? real_constant(translation, sign) : translation->exacts.at[known - 1].value;
  VECTOR_PUSH(translation->axioms,
              Z3_mk_ite(context, is_negative, Z3_mk_le(context, value, zero(context)),
                        Z3_mk_ge(context, value, zero(context))));
}

static struct exact translate_root(struct real_translation *translation, struct exact square) {
  Z3_context context = translation->context;
  Z3_ast root = fresh(translation, false), exists = Z3_mk_ge(context, square.value, zero(context));
  Z3_ast fits = Z3_mk_eq(context, Z3_mk_mul(context, 2, (Z3_ast[]){root, root}), square.value);
  VECTOR_PUSH(translation->axioms,
              Z3_mk_implies(context, exists,
                            real_both(context, Z3_mk_ge(context, root, zero(context)), fits)));
  return (struct exact){root, real_both(context, square.is_defined, exists)};
}

// What is undefined may compare in either way.
static struct exact translate_comparison(struct real_translation *translation, term_t term,
                                         Z3_ast holds, Z3_ast is_defined) {
  if (!is_defined)
    return (struct exact){holds, NULL};
  Z3_ast either = fresh(translation, true);
  VECTOR_PUSH(translation->unknowns, term);
  VECTOR_PUSH(translation->axioms, Z3_mk_implies(translation->context, is_defined,
                                                 Z3_mk_eq(translation->context, either, holds)));
  return (struct exact){either, NULL};
}

static struct exact combine(struct real_translation *translation, term_t term, struct recipe recipe,
                            const struct exact *parts) {
  Z3_context z3 = translation->context;
  Z3_ast a = parts[0].value, b = parts[1].value, both[] = {a, b};
  Z3_ast defined = real_both(z3, parts[0].is_defined, parts[1].is_defined);
  switch (recipe.op) {
  case TERM_CONSTANT: return translate_constant(translation, term);
  case TERM_FADD: return (struct exact){Z3_mk_add(z3, 2, both), defined};
  case TERM_FSUB: return (struct exact){Z3_mk_sub(z3, 2, both), defined};
  case TERM_FMUL: return (struct exact){Z3_mk_mul(z3, 2, both), defined};
  case TERM_FDIV:
    return (struct exact){Z3_mk_div(z3, a, b),
                          real_both(z3, defined, Z3_mk_not(z3, Z3_mk_eq(z3, b, zero(z3))))};
  case TERM_FSQRT: return translate_root(translation, parts[0]);
  case TERM_FLOAT_TO_FLOAT: return parts[0];
  case TERM_FEQ: return translate_comparison(translation, term, Z3_mk_eq(z3, a, b), defined);
  case TERM_FLT: return translate_comparison(translation, term, Z3_mk_lt(z3, a, b), defined);
  case TERM_AND: return (struct exact){Z3_mk_and(z3, 2, both), NULL};
  case TERM_OR: return (struct exact){Z3_mk_or(z3, 2, both), NULL};
  case TERM_XOR: return (struct exact){Z3_mk_xor(z3, a, b), NULL};
  case TERM_NOT: return (struct exact){Z3_mk_not(z3, a), NULL};
  case TERM_CONCAT:
    tie_sign(translation, recipe.operands[0], a);
    return (struct exact){Z3_mk_ite(z3, b, Z3_mk_unary_minus(z3, a), a), defined};
  case TERM_ITE:
    if (parts[1].is_defined || parts[2].is_defined)
      defined = Z3_mk_ite(z3, a, real_is_defined(z3, parts[1]), real_is_defined(z3, parts[2]));
    return (struct exact){Z3_mk_ite(z3, a, b, parts[2].value), defined};
  default:
    VECTOR_PUSH(translation->unknowns, term);
    a = fresh(translation, term_width(translation->terms, term) == 1);
    if (term_width(translation->terms, term) > 1)
      tie_sign(translation, term, a);
    return (struct exact){a, NULL};
  }
}

struct exact real_translate(struct real_translation *translation, term_t root) {
  u32_vector stack = {0};
  VECTOR_PUSH(stack, root);
  while (stack.count) {
    term_t term = VECTOR_POP(stack);
    if (map_find(&translation->numbers, term))
      continue;
    struct recipe recipe = recipe_of(translation, term);
    struct exact parts[3] = {0};
    size_t depth = stack.count;
    VECTOR_PUSH(stack, term);
    for (size_t i = COUNT_OF(parts); i--;) {
      uint64_t number = recipe.operands[i] ? map_get(&translation->numbers, recipe.operands[i]) : 0;
      if (number)
        parts[i] = translation->exacts.at[number - 1];
      else if (recipe.operands[i])
        VECTOR_PUSH(stack, recipe.operands[i]);
    }
    if (stack.count > depth + 1)
      continue;
    struct exact exact = combine(translation, term, recipe, parts);
    VECTOR_PUSH(translation->exacts, exact);
    map_put(&translation->numbers, term, translation->exacts.count);
  }
  VECTOR_FREE(stack);
  return translation->exacts.at[map_get(&translation->numbers, root) - 1];
}

void real_translation_free(struct real_translation *translation) {
  map_free(&translation->numbers);
  map_free(&translation->magnitudes);
  VECTOR_FREE(translation->exacts);
  VECTOR_FREE(translation->unknowns);
  VECTOR_FREE(translation->axioms);
}
