// Says when two numbers in memory differ.
#include "exec/branch.h"
#include "exec/builtins/builtin.h"
#include "features/diff/diff.h"
#include "term/float.h"

struct value argument_number(struct exec *exec, uint32_t index) {
  struct terms *terms = exec->terms;
  struct object_place place = argument_place(exec, index);
  unsigned shift = (unsigned)concrete_argument(exec, 3),
           width = (unsigned)concrete_argument(exec, 4);
  uint32_t size = (shift + width + 7) / 8;
  struct value all = object_read(&exec->pager, place.object, place.offset, size);
  return (struct value){
      .term = term_extract(terms, value_term(terms, all, 8 * size), shift, width),
      .shadow = term_extract(terms, value_unset_bits(terms, all, 8 * size), shift, width),
      .tag = TAG_TERM};
}

term_t float_is_finite(struct terms *terms, term_t number) {
  unsigned width = term_width(terms, number), bits = float_format(width).exponent_width;
  return term_is_not(terms, term_extract(terms, number, width - 1 - bits, bits), width_mask(bits));
}

static term_t is_number(struct terms *terms, term_t number) {
  return term_binary(terms, TERM_FEQ, number, number);
}

static term_t are_unequal(struct terms *terms, term_t a, term_t b) {
  return term_not(terms, term_binary(terms, TERM_EQ, a, b));
}

static bool is_arithmetic(const struct term_node *node) {
  return (node->op >= TERM_FADD && node->op <= TERM_FDIV) || node->op == TERM_FSQRT ||
         node->op == TERM_FLOAT_TO_FLOAT;
}

struct ordering {
  struct terms *terms;
  struct map done;
};

static bool is_ordered(void *context, term_t term) {
  const struct ordering *ordering = context;
  return !is_arithmetic(term_node(ordering->terms, term)) || map_find(&ordering->done, term);
}

static term_t ordered(const struct ordering *ordering, term_t term) {
  term_t known = term ? (term_t)map_get(&ordering->done, term) : TERM_NONE;
  return known ? known : term;
}

// Puts the operands of sums and products in one order, which changes only which NaN results. A
// solver would take minutes to see that.
static term_t order_operands(struct terms *terms, term_t number) {
  struct ordering ordering = {.terms = terms};
  u32_vector stack = {0};
  VECTOR_PUSH(stack, number);
  for (term_t term; (term = term_walk_next(terms, &stack, is_ordered, &ordering));) {
    struct term_node node = *term_node(terms, term);
    term_t a = ordered(&ordering, node.operands[0]), b = ordered(&ordering, node.operands[1]);
    bool swaps = (node.op == TERM_FADD || node.op == TERM_FMUL) &&
                 term_node(terms, a)->hash > term_node(terms, b)->hash;
    term_t result = b ? term_binary(terms, node.op, swaps ? b : a, swaps ? a : b)
                    : node.op == TERM_FSQRT ? term_unary(terms, node.op, a)
                                            : term_convert(terms, node.op, a, node.width);
    map_put(&ordering.done, term, result);
  }
  number = ordered(&ordering, number);
  map_free(&ordering.done);
  VECTOR_FREE(stack);
  return number;
}

static term_t bits_differ(struct terms *terms, struct value old, struct value new, bool is_float) {
  term_t none = term_zeros(terms, term_width(terms, old.term)), set = term_not(terms, old.shadow);
  if (is_float && old.term != new.term) {
    old.term = order_operands(terms, old.term);
    new.term = order_operands(terms, new.term);
  }
  term_t differs =
      are_unequal(terms, term_and(terms, old.term, set), term_and(terms, new.term, set));
  // Which NaN an operation gives is the compiler's choice, since it may swap the operands.
  if (is_float)
    differs = term_and(terms, differs,
                       term_or(terms, is_number(terms, old.term), is_number(terms, new.term)));
  return term_or(terms, differs, are_unequal(terms, term_and(terms, new.shadow, set), none));
}

bool builtin_differs(struct exec *exec) {
  struct terms *terms = exec->terms;
  struct value old = argument_number(exec, 0), new = argument_number(exec, 1);
  enum value_kind kind = (enum value_kind)concrete_argument(exec, 2);
  term_t none = term_zeros(terms, term_width(terms, old.term));
  if (kind == VALUE_REAL &&
      !decide(exec, are_unequal(terms, term_or(terms, old.shadow, new.shadow), none))) {
    bool differs = old.term != new.term &&exact_finds_inputs(exec, old.term, new.term);
    return !exec->state->ending && give(exec, value_word(differs));
  }
  bool is_float = kind == VALUE_FLOAT || kind == VALUE_REAL;
  return give(exec, value_word(decide(exec, bits_differ(terms, old, new, is_float))));
}
