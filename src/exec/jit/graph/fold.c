// Builds operations in their simplest form, from what is known of their operands: that they are
// numbers, how large they can be, and what guards and branches have shown.
#include "exec/jit/graph/graph.h"

#include "exec/memory/access.h"
#include "term/eval.h"

#include <assert.h>

static uint64_t number_of(const struct graph *graph, ref which) {
  return node_of(graph, which)->value;
}

// All the bits up to its highest.
static uint64_t smeared(uint64_t number) {
  return number ? UINT64_MAX >> __builtin_clzll(number) : 0;
}

static bool is_power_of_two(uint64_t number) { return number && !(number & (number - 1)); }

// The value whose opposite it is, or 0.
static ref opposite_of(const struct graph *graph, ref which) {
  const struct node *node = node_of(graph, which);
  return node->op == TERM_XOR && node->in[1] == graph->one && node->most == 1 ? node->in[0] : 0;
}

void graph_learn(struct graph *graph, ref which, bool is_nonzero) {
  struct node *node = node_of(graph, which);
  if (node->op == TERM_CONSTANT)
    return;
  *(is_nonzero ? &node->nonzero_in : &node->zero_in) = graph->block;
  if (opposite_of(graph, which) || (node->op == TERM_EQ && node->in[1] == graph->zero))
    graph_learn(graph, node->in[0], !is_nonzero);
  if (node->op == (is_nonzero ? TERM_AND : TERM_OR)) {
    graph_learn(graph, node->in[0], is_nonzero);
    graph_learn(graph, node->in[1], is_nonzero);
  }
}

static bool holds_here(const struct graph *graph, uint32_t block) {
  return block && graph_dominates(graph, block, graph->block);
}

static bool is_nonzero(const struct graph *graph, ref which) {
  const struct node *node = node_of(graph, which);
  return node->op == NODE_ORIGIN || node->op == NODE_ADDRESS || holds_here(graph, node->nonzero_in);
}

ref graph_known(const struct graph *graph, ref which) {
  if (holds_here(graph, node_of(graph, which)->zero_in))
    return graph->zero;
  return most_of(graph, which) == 1 && is_nonzero(graph, which) ? graph->one : which;
}

ref graph_split_sum(const struct graph *graph, ref which, int64_t *number) {
  const struct node *node = node_of(graph, which);
  bool is_sum = node->op == TERM_ADD && node->width == 64 && is_number(graph, node->in[1]);
  *number = is_sum ? (int64_t)number_of(graph, node->in[1]) : 0;
  return is_sum ? node->in[0] : which;
}

static ref make(struct graph *graph, unsigned op, unsigned width, ref a, ref b, uint64_t most) {
  if (!most)
    return graph->zero;
  return graph_known(graph, graph_add(graph, (struct node){.op = (uint8_t)op,
                                                           .width = (uint8_t)width,
                                                           .from = (uint8_t)width,
                                                           .in = {a, b},
                                                           .most = most}));
}

// An operation that may wrap round. The host has those of two widths.
static ref wrapping(struct graph *graph, enum term_op op, unsigned width, ref a, ref b) {
  if (width == 32 || width == 64)
    return make(graph, op, width, a, b, width_mask(width));
  return graph_with(graph, TERM_AND, graph_apply(graph, op, 64, a, b), width_mask(width));
}

static bool is_small_shift(const struct graph *graph, const struct node *node) {
  return node->op == TERM_SHL && node->width == 64 && is_number(graph, node->in[1]) &&
         number_of(graph, node->in[1]) <= 3;
}

static ref add(struct graph *graph, unsigned width, ref a, ref b) {
  uint64_t most;
  if (__builtin_add_overflow(most_of(graph, a), most_of(graph, b), &most))
    most = UINT64_MAX;
  if (most > width_mask(width))
    return wrapping(graph, TERM_ADD, width, a, b);
  int64_t inner;
  ref base = graph_split_sum(graph, a, &inner);
  if (is_number(graph, b) && base != a)
    return graph_with(graph, TERM_ADD, base, (uint64_t)inner + number_of(graph, b));
  const struct node *shift = node_of(graph, b);
  if (!is_small_shift(graph, shift))
    return make(graph, TERM_ADD, 64, a, b, most);
  return graph_add(graph, (struct node){.op = NODE_SCALED,
                                        .width = 64,
                                        .in = {a, shift->in[0]},
                                        .value = 1 << number_of(graph, shift->in[1]),
                                        .most = most});
}

static ref multiply(struct graph *graph, unsigned width, ref a, ref b) {
  uint64_t most;
  if (is_number(graph, b) && is_power_of_two(number_of(graph, b)))
    return graph_apply(graph, TERM_SHL, width, a,
                       graph_number(graph, (uint64_t)__builtin_ctzll(number_of(graph, b))));
  if (__builtin_mul_overflow(most_of(graph, a), most_of(graph, b), &most) ||
      most > width_mask(width))
    return wrapping(graph, TERM_MUL, width, a, b);
  return make(graph, TERM_MUL, 64, a, b, most);
}

// The count is below the width.
static ref shift_left(struct graph *graph, unsigned width, ref a, ref count) {
  uint64_t farthest = min_u64(most_of(graph, count), width - 1);
  if (most_of(graph, a) > width_mask(width) >> farthest)
    return wrapping(graph, TERM_SHL, width, a, count);
  return make(graph, TERM_SHL, 64, a, count, most_of(graph, a) << farthest);
}

// How many of its lowest bits are surely zero.
static unsigned low_zeros(const struct graph *graph, ref which) {
  const struct node *node = node_of(graph, which);
  if (node->op == NODE_ADDRESS)
    return PAGE_BITS;
  if (node->op == TERM_CONSTANT)
    return node->value ? (unsigned)__builtin_ctzll(node->value) : 64;
  if (node->op == TERM_SHL && is_number(graph, node->in[1]))
    return (unsigned)number_of(graph, node->in[1]);
  return node->op == TERM_MUL ? low_zeros(graph, node->in[1]) : 0;
}

static ref mask(struct graph *graph, ref a, uint64_t bits) {
  const struct node node = *node_of(graph, a);
  unsigned width = bits ? 64 - (unsigned)__builtin_clzll(bits) : 0;
  if (!(smeared(node.most) & ~bits))
    return a;
  if (low_zeros(graph, a) >= width)
    return graph->zero;
  // So an address is checked for alignment by its base, which may not change in a loop.
  if ((node.op == TERM_ADD && low_zeros(graph, node.in[1]) >= width) ||
      (node.op == NODE_SCALED && bits < node.value) || (node.op == TERM_SEXT && width <= node.from))
    return graph_with(graph, TERM_AND, node.in[0], bits);
  if (node.op == TERM_ADD && low_zeros(graph, node.in[0]) >= width)
    return graph_with(graph, TERM_AND, node.in[1], bits);
  if (node.op == TERM_AND && is_number(graph, node.in[1]))
    return graph_with(graph, TERM_AND, node.in[0], bits & number_of(graph, node.in[1]));
  return make(graph, TERM_AND, 64, a, graph_number(graph, bits),
              min_u64(node.most, smeared(node.most) & bits));
}

// The quotient of a number from -2^31 to 2^31, rounded down: Granlund and Montgomery's product.
static ref divide_by_product(struct graph *graph, enum term_op shift, ref a, uint64_t divisor) {
  unsigned bits = 31 + 64 - (unsigned)__builtin_clzll(divisor - 1);
  return graph_with(graph, shift,
                    graph_with(graph, TERM_MUL, a, (UINT64_C(1) << bits) / divisor + 1), bits);
}

static ref divide(struct graph *graph, enum term_op op, unsigned width, ref a, ref b) {
  uint64_t divisor = is_number(graph, b) ? number_of(graph, b) : 0, most = most_of(graph, a);
  bool is_signed = op == TERM_SDIV || op == TERM_SREM, is_rest = op == TERM_UREM || op == TERM_SREM;
  if (!is_signed && is_power_of_two(divisor))
    return is_rest ? graph_with(graph, TERM_AND, a, divisor - 1)
                   : graph_with(graph, TERM_LSHR, a, (uint64_t)__builtin_ctzll(divisor));
  if (op == TERM_SDIV && width == 64 && is_power_of_two(divisor) && divisor <= INT64_MAX) {
    ref rounding = graph_with(graph, TERM_AND, graph_with(graph, TERM_ASHR, a, 63), divisor - 1);
    return graph_with(graph, TERM_ASHR, graph_apply(graph, TERM_ADD, 64, a, rounding),
                      (uint64_t)__builtin_ctzll(divisor));
  }
  if (divisor < 2 || divisor >= width_sign((unsigned)min_u64(width, 32)) ||
      (is_signed ? width > 32 : most > INT32_MAX)) {
    if (!is_signed)
      return make(graph, op, 64, a, b, is_rest ? min_u64(most, most_of(graph, b) - 1) : most);
    return width == 32 || width == 64
               ? wrapping(graph, op, width, a, b)
               : wrapping(graph, op, width, graph_sign_extend(graph, a, width, 64),
                          graph_sign_extend(graph, b, width, 64));
  }
  ref quotient = is_signed ? divide_by_product(graph, TERM_ASHR,
                                               graph_sign_extend(graph, a, width, 64), divisor)
                           : divide_by_product(graph, TERM_LSHR, a, divisor);
  if (is_signed)
    quotient = graph_with(
        graph, TERM_AND,
        graph_apply(graph, TERM_ADD, 64, quotient, graph_with(graph, TERM_LSHR, a, width - 1)),
        width_mask(width));
  return is_rest ? graph_apply(graph, TERM_SUB, width, a,
                               graph_apply(graph, TERM_MUL, width, quotient, b))
                 : quotient;
}

static ref equals(struct graph *graph, ref a, ref b) {
  const struct node node = *node_of(graph, a);
  if (a == b)
    return graph->one;
  if (!is_number(graph, b))
    return make(graph, TERM_EQ, 64, a, b, 1);
  uint64_t number = number_of(graph, b);
  if (number > node.most || (!number && is_nonzero(graph, a)))
    return graph->zero;
  if (node.most == 1)
    return number ? a : graph_with(graph, TERM_XOR, a, 1);
  if (node.op == TERM_SEXT && number < width_sign(node.from))
    return graph_apply(graph, TERM_EQ, 64, node.in[0], b);
  return node.op == TERM_AND && !number ? make(graph, NODE_TEST, 64, node.in[0], node.in[1], 1)
                                        : make(graph, TERM_EQ, 64, a, b, 1);
}

static ref is_below(struct graph *graph, ref a, ref b) {
  if (a == b || b == graph->zero ||
      (is_number(graph, a) && number_of(graph, a) >= most_of(graph, b)))
    return graph->zero;
  if (is_number(graph, b) && most_of(graph, a) < number_of(graph, b))
    return graph->one;
  if (b == graph->one)
    return equals(graph, a, graph->zero);
  return a == graph->zero ? graph_with(graph, TERM_XOR, equals(graph, b, a), 1)
                          : make(graph, TERM_ULT, 64, a, b, 1);
}

static ref overflows(struct graph *graph, enum term_op op, unsigned width, ref a, ref b) {
  unsigned __int128 most_a = most_of(graph, a), most_b = most_of(graph, b);
  if ((op == TERM_SADD_OVERFLOWS   ? most_a + most_b
       : op == TERM_SSUB_OVERFLOWS ? most_a | most_b
                                   : most_a * most_b) < width_sign(width))
    return graph->zero;
  if (width == 32 || width == 64)
    return make(graph, op, width, a, b, 1);
  if (op != TERM_UMUL_OVERFLOWS)
    b = op == TERM_SMUL_OVERFLOWS ? graph_sign_extend(graph, b, width, 64)
                                  : graph_with(graph, TERM_SHL, b, 64 - width);
  return make(graph, op, 64, graph_with(graph, TERM_SHL, a, 64 - width), b, 1);
}

static ref apply_signed(struct graph *graph, enum term_op op, unsigned width, ref a, ref b) {
  if ((most_of(graph, a) | (op == TERM_ASHR ? 0 : most_of(graph, b))) < width_sign(width))
    return graph_apply(graph, op == TERM_SLT ? TERM_ULT : op - 1, width, a, b);
  if (op == TERM_SDIV || op == TERM_SREM)
    return divide(graph, op, width, a, b);
  if (width == 32 || width == 64)
    return make(graph, op, width, a, b, op == TERM_SLT ? 1 : width_mask(width));
  a = graph_sign_extend(graph, a, width, 64);
  return op == TERM_SLT ? graph_apply(graph, op, 64, a, graph_sign_extend(graph, b, width, 64))
                        : wrapping(graph, op, width, a, b);
}

_Static_assert(TERM_SDIV - 1 == TERM_UDIV && TERM_SREM - 1 == TERM_UREM &&
                   TERM_ASHR - 1 == TERM_LSHR,
               "a signed operation follows the unsigned one");

static ref apply_bitwise(struct graph *graph, enum term_op op, ref a, ref b) {
  if (a == b)
    return op == TERM_XOR ? graph->zero : a;
  if (op == TERM_AND)
    return is_number(graph, b)
               ? mask(graph, a, number_of(graph, b))
               : make(graph, op, 64, a, b, min_u64(most_of(graph, a), most_of(graph, b)));
  if (b == graph->one && most_of(graph, a) == 1 && (op == TERM_OR || opposite_of(graph, a)))
    return op == TERM_OR ? b : graph_known(graph, opposite_of(graph, a));
  return make(graph, op, 64, a, b, smeared(most_of(graph, a) | most_of(graph, b)));
}

static bool commutes(enum term_op op) {
  return op == TERM_ADD || op == TERM_MUL || (op >= TERM_AND && op <= TERM_XOR) || op == TERM_EQ ||
         op == TERM_SADD_OVERFLOWS || op == TERM_SMUL_OVERFLOWS;
}

ref graph_apply(struct graph *graph, enum term_op op, unsigned width, ref a, ref b) {
  assert(op != TERM_EXTRACT && op != TERM_CONCAT);
  a = graph_known(graph, a);
  b = graph_known(graph, b);
  if (is_number(graph, a) && is_number(graph, b))
    return graph_number(graph,
                        word_apply(op, width, width, number_of(graph, a), number_of(graph, b), 0));
  if (is_number(graph, a) && commutes(op))
    return graph_apply(graph, op, width, b, a);
  if (b == graph->zero && (op == TERM_ADD || op == TERM_SUB || (op >= TERM_OR && op <= TERM_ASHR)))
    return a;
  switch (op) {
  case TERM_ADD: return add(graph, width, a, b);
  case TERM_SUB:
    if (is_number(graph, b))
      return add(graph, width, a, graph_number(graph, -number_of(graph, b) & width_mask(width)));
    return a == b ? graph->zero : wrapping(graph, op, width, a, b);
  case TERM_MUL: return multiply(graph, width, a, b);
  case TERM_UDIV:
  case TERM_UREM: return divide(graph, op, width, a, b);
  case TERM_AND ... TERM_XOR: return apply_bitwise(graph, op, a, b);
  case TERM_SHL: return shift_left(graph, width, a, b);
  case TERM_LSHR:
    return make(graph, op, 64, a, b,
                most_of(graph, a) >> (is_number(graph, b) ? number_of(graph, b) % 64 : 0));
  case TERM_EQ: return equals(graph, a, b);
  case TERM_ULT: return is_below(graph, a, b);
  case TERM_SADD_OVERFLOWS ... TERM_UMUL_OVERFLOWS: return overflows(graph, op, width, a, b);
  default: return apply_signed(graph, op, width, a, b);
  }
}

ref graph_sign_extend(struct graph *graph, ref a, unsigned from, unsigned width) {
  a = graph_known(graph, a);
  if (most_of(graph, a) < width_sign(from) || from == width)
    return a;
  if (!is_number(graph, a) && (from == 8 || from == 16 || from == 32) &&
      (width == 32 || width == 64))
    return graph_add(graph, (struct node){.op = TERM_SEXT,
                                          .width = (uint8_t)width,
                                          .from = (uint8_t)from,
                                          .in = {a},
                                          .most = width_mask(width)});
  ref wide = graph_with(graph, TERM_ASHR, graph_with(graph, TERM_SHL, a, 64 - from), 64 - from);
  return graph_with(graph, TERM_AND, wide, width_mask(width));
}

void graph_set_comparison(struct graph *graph, struct node *node, ref condition) {
  node->is_negated = opposite_of(graph, condition);
  node->in[0] = node->is_negated ? opposite_of(graph, condition) : condition;
  if (is_comparison(node_of(graph, node->in[0])))
    return;
  node->is_negated = !node->is_negated;
  node->in[0] = graph_add(
      graph,
      (struct node){.op = NODE_TEST, .width = 64, .in = {node->in[0], graph->one}, .most = 1});
}

ref graph_choose(struct graph *graph, ref condition, ref a, ref b) {
  condition = graph_known(graph, condition);
  if (is_number(graph, condition) || a == b)
    return condition == graph->zero ? b : a;
  if (a == graph->one && b == graph->zero)
    return condition;
  struct node node = {.op = TERM_ITE,
                      .width = 64,
                      .in = {0, a, b},
                      .most = max_u64(most_of(graph, a), most_of(graph, b))};
  graph_set_comparison(graph, &node, condition);
  return graph_add(graph, node);
}

bool graph_accesses_are_apart(const struct graph *graph, struct pair a, int64_t a_offset,
                              uint32_t a_size, struct pair b, int64_t b_offset, uint32_t b_size) {
  if (a.bits == b.bits)
    return ranges_are_apart((uint64_t)a_offset, a_size, (uint64_t)b_offset, b_size);
  if (is_number(graph, a.bits) && is_number(graph, b.bits))
    return ranges_are_apart(number_of(graph, a.bits) + (uint64_t)a_offset, a_size,
                            number_of(graph, b.bits) + (uint64_t)b_offset, b_size);
  return is_number(graph, a.tag) && is_number(graph, b.tag) &&
         origins_differ(number_of(graph, a.tag), number_of(graph, b.tag));
}
