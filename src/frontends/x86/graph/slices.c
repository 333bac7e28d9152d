// Taking values apart, joining and extending them. Most of that cancels out within a block.
#include "frontends/x86/graph/graph.h"

static bool is_extension(const struct graph *graph, ref which) {
  return node_is(graph, which, OP_ZERO_EXTEND) || node_is(graph, which, OP_SIGN_EXTEND);
}

static ref extract_from_concat(struct graph *graph, struct node whole, unsigned low,
                               unsigned width) {
  unsigned border = width_of(graph, whole.in[1]);
  if (low >= border)
    return node_extract(graph, whole.in[0], low - border, width);
  if (low + width <= border)
    return node_extract(graph, whole.in[1], low, width);
  ref high = node_extract(graph, whole.in[0], 0, low + width - border);
  return node_concat(graph, high, node_extract(graph, whole.in[1], low, border - low));
}

static ref extract_from_extension(struct graph *graph, struct node whole, unsigned low,
                                  unsigned width) {
  unsigned own = width_of(graph, whole.in[0]);
  bool is_signed = whole.op == OP_SIGN_EXTEND;
  if (low >= own && !is_signed)
    return node_number(graph, width, 0);
  low = (unsigned)min_u64(low, own - 1);
  return node_extend(graph, node_extract(graph, whole.in[0], low, min_u64(width, own - low)), width,
                     is_signed);
}

// Whether its low bits cost nothing more than it does.
static bool narrows_freely(const struct graph *graph, ref which) {
  return node_is_known(graph, which) || is_extension(graph, which) ||
         node_at(graph, which)->kind == NODE_CONCAT;
}

static ref extract_from_operation(struct graph *graph, struct node whole, unsigned low,
                                  unsigned width) {
  const struct node *count = node_at(graph, whole.in[1]);
  if ((whole.op == OP_LSHR || whole.op == OP_ASHR) && count->kind == NODE_NUMBER &&
      count->value + low + width <= whole.width)
    return node_extract(graph, whole.in[0], low + (unsigned)count->value, width);
  bool is_bitwise = whole.op >= OP_AND && whole.op <= OP_XOR;
  if (!(is_bitwise || (!low && whole.op <= OP_MUL)) || whole.width > 64 ||
      !narrows_freely(graph, whole.in[0]) || !narrows_freely(graph, whole.in[1]))
    return 0;
  ref a = node_extract(graph, whole.in[0], low, width);
  return node_binary(graph, whole.op, a, node_extract(graph, whole.in[1], low, width));
}

static ref fold_extract(struct graph *graph, ref a, unsigned low, unsigned width) {
  struct node whole = *node_at(graph, a);
  if (width == whole.width)
    return a;
  if (node_is_known(graph, a))
    return node_number(graph, width, low < 64 ? whole.value >> low : 0);
  if (is_extension(graph, a))
    return extract_from_extension(graph, whole, low, width);
  switch (whole.kind) {
  case NODE_EXTRACT: return node_extract(graph, whole.in[0], (unsigned)whole.value + low, width);
  case NODE_CONCAT: return extract_from_concat(graph, whole, low, width);
  case NODE_OPERATION: return extract_from_operation(graph, whole, low, width);
  case NODE_ENTRY:
    return low + width <= 32 && half_of(whole.value) != PART_COUNT
               ? node_extract(graph, node_leaf(graph, NODE_ENTRY, 32, half_of(whole.value)), low,
                              width)
               : 0;
  default: return 0;
  }
}

ref node_extract(struct graph *graph, ref a, unsigned low, unsigned width) {
  struct node node = {.kind = NODE_EXTRACT, .width = width, .in = {a}, .value = low};
  ref simpler = fold_extract(graph, a, low, width);
  simpler = simpler ? simpler : quotient_of(graph, &node);
  return simpler ? simpler : node_add(graph, node);
}

// The node that this one is a slice of.
static ref source_of(struct graph *graph, ref which, unsigned *low) {
  const struct node *node = node_at(graph, which);
  *low = node->kind == NODE_EXTRACT ? (unsigned)node->value : 0;
  which = node->kind == NODE_EXTRACT ? node->in[0] : which;
  node = node_at(graph, which);
  return node->kind == NODE_ENTRY && whole_of(node->value) != node->value
             ? node_leaf(graph, NODE_ENTRY, 64, whole_of(node->value))
             : which;
}

ref node_concat(struct graph *graph, ref high, ref low) {
  unsigned border = width_of(graph, low), width = border + width_of(graph, high), upper, lower;
  if (node_is_number(graph, high, 0))
    return node_extend(graph, low, width, false);
  if (width <= 64 && node_is_known(graph, high) && node_is_known(graph, low))
    return node_number(graph, width,
                       node_at(graph, high)->value << border | node_at(graph, low)->value);
  ref source = source_of(graph, high, &upper);
  if (upper && source == source_of(graph, low, &lower) && upper == lower + border)
    return node_extract(graph, source, lower, width);
  return node_add(graph, (struct node){.kind = NODE_CONCAT, .width = width, .in = {high, low}});
}

ref node_extend(struct graph *graph, ref a, unsigned width, bool is_signed) {
  struct node narrow = *node_at(graph, a);
  if (width <= narrow.width)
    return node_extract(graph, a, 0, width);
  if (narrow.kind == NODE_NUMBER && (!is_signed || width <= 64))
    return node_number(
        graph, width, is_signed ? (uint64_t)word_signed(narrow.value, narrow.width) : narrow.value);
  if (node_is(graph, a, OP_ZERO_EXTEND) || (is_signed && node_is(graph, a, OP_SIGN_EXTEND)))
    return node_extend(graph, narrow.in[0], width, narrow.op == OP_SIGN_EXTEND);
  return node_add(graph, (struct node){.kind = NODE_OPERATION,
                                       .op = is_signed ? OP_SIGN_EXTEND : OP_ZERO_EXTEND,
                                       .width = width,
                                       .in = {a}});
}

ref node_high_product(struct graph *graph, ref a, ref b, bool is_signed) {
  unsigned width = width_of(graph, a);
  if (width == 64)
    return node_add(
        graph,
        (struct node){.kind = NODE_HIGH_PRODUCT, .op = is_signed, .width = 64, .in = {a, b}});
  ref wide = node_extend(graph, a, 2 * width, is_signed);
  wide = node_binary(graph, OP_MUL, wide, node_extend(graph, b, 2 * width, is_signed));
  return node_extract(graph, wide, width, width);
}
