// A compiler divides by a constant by multiplying with its scaled reciprocal. A solver does far
// better with the division, so that is put back wherever it provably gives the same bits.
#include "frontends/x86/graph/graph.h"

typedef unsigned __int128 wide;

// The value of `dividend` times `factor`, over 2 to the power of `shift`, rounded down.
struct scaling {
  ref dividend; // 0 if a node is no such thing
  wide factor;  // as 128 bits with a sign, if the dividend has one
  unsigned shift;
  bool is_signed;
};

static struct scaling scaling_of(const struct graph *graph, const struct node *node,
                                 bool is_signed);

static struct scaling scaling_at(const struct graph *graph, ref which, bool is_signed) {
  return scaling_of(graph, node_at(graph, which), is_signed);
}

static unsigned bits_in(wide number) {
  return number >> 64 ? 128 - (unsigned)__builtin_clzll((uint64_t)(number >> 64))
                      : 64 - (unsigned)__builtin_clzll((uint64_t)number | 1);
}

// Whether every value of the scaling fits in so many bits.
static bool fits(const struct graph *graph, struct scaling scaling, unsigned width) {
  wide size = scaling.is_signed && (__int128)scaling.factor < 0 ? -scaling.factor : scaling.factor;
  return scaling.dividend &&
         width_of(graph, scaling.dividend) + bits_in(size) <= width + scaling.shift;
}

static struct scaling product_of(const struct graph *graph, const struct node *node,
                                 bool is_signed) {
  bool is_first = node_at(graph, node->in[0])->kind == NODE_NUMBER;
  const struct node *factor = node_at(graph, node->in[!is_first]);
  struct scaling scaling = {node->in[is_first], factor->value, 64, is_signed};
  if (factor->kind != NODE_NUMBER)
    return (struct scaling){0};
  if (is_signed)
    scaling.factor = (wide)word_signed(factor->value, factor->width);
  if (node->kind == NODE_HIGH_PRODUCT)
    return node->op == is_signed ? scaling : (struct scaling){0};
  if (!node_is(graph, scaling.dividend, is_signed ? OP_SIGN_EXTEND : OP_ZERO_EXTEND))
    return (struct scaling){0};
  scaling.dividend = node_at(graph, scaling.dividend)->in[0];
  scaling.shift = 0;
  return fits(graph, scaling, node->width) ? scaling : (struct scaling){0};
}

// A factor that is too large for a signed word is made up for by adding the dividend.
static struct scaling sum_of(const struct graph *graph, const struct node *node) {
  for (unsigned side = 0; side < 2; side++) {
    const struct node *product = node_at(graph, node->in[side]);
    struct scaling scaling = product->kind == NODE_EXTRACT || product->kind == NODE_HIGH_PRODUCT
                                 ? scaling_of(graph, product, true)
                                 : (struct scaling){0};
    if (scaling.dividend == node->in[!side] && scaling.shift == node->width &&
        (__int128)scaling.factor < 0) {
      scaling.factor += (wide)1 << scaling.shift;
      return scaling;
    }
  }
  return (struct scaling){0};
}

static struct scaling scaling_of(const struct graph *graph, const struct node *node,
                                 bool is_signed) {
  const struct node *count = node_at(graph, node->in[1]);
  bool is_operation = node->kind == NODE_OPERATION;
  if (node->width > 64)
    return (struct scaling){0};
  if (node->kind == NODE_HIGH_PRODUCT || (is_operation && node->op == OP_MUL))
    return product_of(graph, node, is_signed);
  if (is_operation && node->op == OP_ADD && is_signed)
    return sum_of(graph, node);
  bool is_shift =
      is_operation && node->op == (is_signed ? OP_ASHR : OP_LSHR) && count->kind == NODE_NUMBER;
  if (!is_shift && node->kind != NODE_EXTRACT)
    return (struct scaling){0};
  struct scaling scaling = scaling_at(graph, node->in[0], is_signed);
  scaling.shift += (unsigned)(is_shift ? count->value : node->value);
  return fits(graph, scaling, node->width) ? scaling : (struct scaling){0};
}

// The factor is a little over 2^shift / divisor. That is exact if the excess, times the largest
// dividend, stays below 2^shift. With a sign, the result is then 1 too low for a negative dividend.
static ref divide(struct graph *graph, struct scaling scaling, unsigned width) {
  if (!scaling.dividend || scaling.shift > 127 || (__int128)scaling.factor <= 0)
    return 0;
  unsigned own = width_of(graph, scaling.dividend), bits = own - scaling.is_signed;
  wide power = (wide)1 << scaling.shift, divisor = power / scaling.factor + 1;
  if (divisor < 3 || divisor >> bits || scaling.shift < bits ||
      divisor * scaling.factor - power > power >> bits)
    return 0;
  ref quotient = node_binary(graph, scaling.is_signed ? OP_SDIV : OP_UDIV, scaling.dividend,
                             node_number(graph, own, (uint64_t)divisor));
  return node_extend(graph, quotient, width, scaling.is_signed);
}

// The value whose top bit the node is, alone or spread over a word; or 0.
static ref sign_source(const struct graph *graph, ref which, bool is_spread) {
  const struct node *node = node_at(graph, which);
  if (node_is(graph, which, is_spread ? OP_ASHR : OP_LSHR))
    return node_is_number(graph, node->in[1], node->width - 1U) ? node->in[0] : 0;
  return node->kind == NODE_EXTRACT && !node->value ? sign_source(graph, node->in[0], is_spread)
                                                    : 0;
}

static ref signed_quotient(struct graph *graph, const struct node *node, unsigned side) {
  ref source = sign_source(graph, node->in[!side], node->op == OP_SUB);
  struct scaling scaling = source ? scaling_at(graph, node->in[side], true) : (struct scaling){0};
  if (!scaling.dividend)
    return 0;
  struct scaling other = scaling_at(graph, source, true);
  bool has_its_sign = source == scaling.dividend ||
                      (other.dividend == scaling.dividend && (__int128)other.factor > 0);
  return has_its_sign ? divide(graph, scaling, node->width) : 0;
}

ref quotient_of(struct graph *graph, const struct node *node) {
  if (node->kind == NODE_EXTRACT || node->op == OP_LSHR)
    return divide(graph, scaling_of(graph, node, false), node->width);
  ref quotient = node->op <= OP_SUB ? signed_quotient(graph, node, 0) : 0;
  return !quotient && node->op == OP_ADD ? signed_quotient(graph, node, 1) : quotient;
}
