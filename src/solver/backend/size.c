#include "solver/backend/size.h"

#include "term/node.h"

static uint64_t node_size(const struct terms *terms, const struct term_node *node) {
  uint64_t width = node->arity ? node_operand_width(node) : node->width;
  const struct term_node *right = node->arity == 2 ? term_node(terms, node->operands[1]) : NULL;
  bool by_word = right && right->op == TERM_CONSTANT && width <= 64;
  switch (node->op) {
  case TERM_CONSTANT:
  case TERM_EXTRACT:
  case TERM_CONCAT:
  case TERM_NOT:
  case TERM_ZEXT:
  case TERM_SEXT: return 0;
  case TERM_ITE: return node->width;
  case TERM_TABLE: return node_table_count(node) * width / 4;
  case TERM_MUL:
  case TERM_SMUL_OVERFLOWS:
  case TERM_UMUL_OVERFLOWS:
    return 3 * width * (by_word ? (uint64_t)__builtin_popcountll(right->value) : width);
  case TERM_UDIV ... TERM_SREM: return 5 * width * width;
  case TERM_SHL ... TERM_ASHR: return 6 * width;
  case TERM_FMUL:
  case TERM_FDIV:
  case TERM_FLOAT_ROUNDED:
  case TERM_FLOAT_EXCEPTIONS:
  case TERM_FLOAT_DIGITS:
  case TERM_FSQRT: return 16 * width * width;
  default: return (term_op_is_float(node->op) ? 64 : 3) * width;
  }
}

// It is a bit for each term: a large problem is measured before it is refused for its size.
static bool is_counted(void *counted, term_t term) {
  return ((uint8_t *)counted)[term / 8] >> term % 8 & 1;
}

uint64_t problem_size(const struct terms *terms, struct problem problem) {
  uint8_t *counted = xcalloc(terms_limit(terms) / 8 + 1, 1);
  u32_vector stack = {0};
  uint64_t size = 0;
  for (size_t i = 0; i < problem.count; i++)
    VECTOR_PUSH(stack, problem.conditions[i]);
  for (term_t term; (term = term_walk_next(terms, &stack, is_counted, counted));) {
    counted[term / 8] |= (uint8_t)(1 << term % 8);
    size += node_size(terms, term_node(terms, term));
  }
  free(counted);
  VECTOR_FREE(stack);
  return size;
}
