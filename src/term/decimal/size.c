#include "term/decimal/size.h"

#include "base/map.h"
#include "term/float.h"
#include "term/node.h"

#include <math.h>
#include <string.h>

struct walk {
  const struct terms *terms;
  struct map places; // from a term to its place in `limits`, plus 1
  VECTOR(long double) limits;
};

static enum term_op operation_of(const struct term_node *node) {
  return node->op == TERM_FLOAT_ROUNDED ? float_operation_unpack(node->detail).op : node->op;
}

// Whether its limit follows from those of its operands.
static bool is_composite(const struct term_node *node) {
  enum term_op op = operation_of(node);
  return is_float_width(node->width) && ((op >= TERM_FADD && op <= TERM_FDIV) || op == TERM_FSQRT ||
                                         op == TERM_FLOAT_TO_FLOAT || op == TERM_ITE);
}

static bool is_done(void *context, term_t term) {
  const struct walk *walk = context;
  return !is_composite(term_node(walk->terms, term)) || map_find(&walk->places, term);
}

static long double size_of_constant(const struct term_node *node) {
  float_bits bits = 0;
  long double value = 0;
  memcpy(&bits, node_words(node), width_words(node->width) * sizeof(uint64_t));
  bits = float_apply(TERM_FLOAT_TO_FLOAT, node->width, 80, bits, 0);
  memcpy(&value, &bits, 10);
  return isfinite(value) ? fabsl(value) : 0;
}

static long double limit_of(const struct walk *walk, term_t term) {
  const struct term_node *node = term_node(walk->terms, term);
  long double any = ldexpl(1, 1 << (float_format(node->width).exponent_width - 1));
  uint64_t place = map_get(&walk->places, term);
  if (place && place <= walk->limits.count)
    return fminl(walk->limits.at[place - 1], any);
  if (node->op == TERM_CONSTANT)
    return size_of_constant(node);
  return float_op_takes_integer(operation_of(node)) ? ldexpl(1, (int)node_operand_width(node))
                                                    : any;
}

// A divisor that is an integer is 0, which gives no finite quotient, or at least 1.
static long double least_divisor(const struct term_node *node) {
  return node->op == TERM_CONSTANT ? size_of_constant(node)
                                   : float_op_takes_integer(operation_of(node));
}

static long double combine(const struct walk *walk, const struct term_node *node) {
  const term_t *operands = node->operands;
  switch (operation_of(node)) {
  case TERM_ITE: return fmaxl(limit_of(walk, operands[1]), limit_of(walk, operands[2]));
  case TERM_FADD:
  case TERM_FSUB: return limit_of(walk, operands[0]) + limit_of(walk, operands[1]);
  case TERM_FMUL: return limit_of(walk, operands[0]) * limit_of(walk, operands[1]);
  case TERM_FDIV:
    return limit_of(walk, operands[0]) / least_divisor(term_node(walk->terms, operands[1]));
  case TERM_FSQRT: return sqrtl(limit_of(walk, operands[0]));
  default: return limit_of(walk, operands[0]);
  }
}

// Each step leaves room for rounding, also among subnormal numbers. A limit that is not a number
// becomes that of the format.
long double float_size_limit(const struct terms *terms, term_t term) {
  struct walk walk = {.terms = terms};
  u32_vector stack = {0};
  VECTOR_PUSH(stack, term);
  for (term_t next; (next = term_walk_next(terms, &stack, is_done, &walk));) {
    VECTOR_PUSH(walk.limits, combine(&walk, term_node(terms, next)) * (1 + 0x1p-9L) + 0x1p-24L);
    map_put(&walk.places, next, walk.limits.count);
  }
  long double limit = limit_of(&walk, term);
  VECTOR_FREE(stack);
  VECTOR_FREE(walk.limits);
  map_free(&walk.places);
  return limit;
}
