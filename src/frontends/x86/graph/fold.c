// Arithmetic, logic and choices, simplified as they are built.
#include "frontends/x86/graph/graph.h"
#include "term/eval.h"

static enum term_op term_op_of(enum opcode op) {
  return op == OP_EQ    ? TERM_EQ
         : op == OP_ULT ? TERM_ULT
         : op == OP_SLT ? TERM_SLT
                        : TERM_ADD + (op - OP_ADD);
}

static bool commutes(enum opcode op) {
  return op == OP_ADD || op == OP_MUL || (op >= OP_AND && op <= OP_XOR) || op == OP_EQ;
}

static bool is_number(const struct graph *graph, ref which) {
  return node_at(graph, which)->kind == NODE_NUMBER;
}

static ref with(struct graph *graph, enum opcode op, ref a, uint64_t b) {
  return node_binary(graph, op, a, node_number(graph, width_of(graph, a), b));
}

// A routine is taken to be entered 8 bytes below a multiple of the alignment that it asks for.
static ref round_frame(struct graph *graph, uint64_t offset, uint64_t mask) {
  if (-mask > PAGE_BYTES || !mask || -mask & ~mask)
    return 0;
  graph->frame_alignment = (unsigned)max_u64(graph->frame_alignment, -mask);
  return node_leaf(graph, NODE_FRAME, 64, ((offset - 8) & mask) + 8);
}

// The node as a multiple of another.
static ref split_multiple(const struct graph *graph, ref which, uint64_t *factor) {
  const struct node *node = node_at(graph, which);
  *factor = 1;
  if ((!node_is(graph, which, OP_MUL) && !node_is(graph, which, OP_SHL)) ||
      !is_number(graph, node->in[1]))
    return which;
  uint64_t number = node_at(graph, node->in[1])->value;
  *factor = node->op == OP_MUL ? number : UINT64_C(1) << number % 64;
  return node->in[0];
}

static ref fold_with_number(struct graph *graph, enum opcode op, ref a, ref b) {
  struct node left = *node_at(graph, a);
  uint64_t number = node_at(graph, b)->value, ones = width_mask(left.width), factor;
  if (!number && (op == OP_AND || op == OP_MUL))
    return b;
  if (!number && op == OP_ULT)
    return node_number(graph, 1, 0);
  if ((!number && (op <= OP_SUB || (op >= OP_OR && op <= OP_ASHR))) ||
      (number == ones && op == OP_AND) || (number == 1 && op == OP_MUL))
    return a;
  if (number == ones && op == OP_OR)
    return b;
  if (op == OP_SUB)
    return with(graph, OP_ADD, a, -number);
  if (op == OP_ADD && (left.kind == NODE_FRAME || left.kind == NODE_ADDRESS))
    return node_leaf(graph, left.kind, 64, left.value + number);
  if (op == OP_AND && left.kind == NODE_FRAME)
    return round_frame(graph, left.value, number);
  if (op == OP_EQ && left.width == 1)
    return with(graph, OP_XOR, a, !number);
  if (op != OP_EQ && commutes(op) && node_is(graph, a, op) && is_number(graph, left.in[1]))
    return node_binary(graph, op, left.in[0], node_binary(graph, op, left.in[1], b));
  ref multiplied = op == OP_MUL || op == OP_SHL ? split_multiple(graph, a, &factor) : a;
  if (multiplied != a)
    return with(graph, OP_MUL, multiplied, op == OP_MUL ? factor * number : factor << number % 64);
  return 0;
}

// Compilers multiply by a constant with shifts and sums, and take a remainder with a product.
static ref fold_sum(struct graph *graph, enum opcode op, ref a, ref b) {
  uint64_t left, right;
  ref x = split_multiple(graph, a, &left), y = split_multiple(graph, b, &right);
  if (x == y)
    return with(graph, OP_MUL, x, op == OP_ADD ? left + right : left - right);
  struct node quotient = *node_at(graph, y);
  if (op == OP_SUB && (node_is(graph, y, OP_UDIV) || node_is(graph, y, OP_SDIV)) &&
      quotient.in[0] == a && node_is_number(graph, quotient.in[1], right))
    return node_binary(graph, quotient.op == OP_UDIV ? OP_UREM : OP_SREM, a, quotient.in[1]);
  if (op == OP_SUB && node_at(graph, a)->kind == NODE_FRAME &&
      node_at(graph, b)->kind == NODE_FRAME)
    return node_number(graph, 64, node_at(graph, a)->value - node_at(graph, b)->value);
  return 0;
}

// Below or equal is not above.
static ref fold_either(struct graph *graph, ref a, ref b) {
  struct node less = *node_at(graph, a), equal = *node_at(graph, b);
  if ((!node_is(graph, a, OP_ULT) && !node_is(graph, a, OP_SLT)) || !node_is(graph, b, OP_EQ) ||
      less.in[0] != equal.in[0] || less.in[1] != equal.in[1])
    return 0;
  return with(graph, OP_XOR, node_binary(graph, less.op, less.in[1], less.in[0]), 1);
}

static ref fold(struct graph *graph, enum opcode op, ref a, ref b) {
  unsigned width = width_of(graph, a);
  if (a == b && (op == OP_AND || op == OP_OR))
    return a;
  if (a == b && (op == OP_SUB || op == OP_XOR || op >= OP_EQ))
    return node_number(graph, op >= OP_EQ ? 1 : width, op == OP_EQ);
  if (width > 64)
    return 0;
  if (is_number(graph, a) && is_number(graph, b))
    return node_number(
        graph, op >= OP_EQ ? 1 : width,
        word_apply(op >= OP_SHL && op <= OP_ASHR ? TERM_SHL + (op - OP_SHL) : term_op_of(op), width,
                   width, node_at(graph, a)->value, node_at(graph, b)->value, 0));
  if (is_number(graph, b))
    return fold_with_number(graph, op, a, b);
  if (op == OP_XOR && node_is(graph, b, OP_XOR) && node_at(graph, b)->in[0] == a)
    return node_at(graph, b)->in[1];
  return op <= OP_SUB ? fold_sum(graph, op, a, b) : op == OP_OR ? fold_either(graph, a, b) : 0;
}

ref node_binary(struct graph *graph, enum opcode op, ref a, ref b) {
  if (commutes(op) && is_number(graph, a) && !is_number(graph, b))
    return node_binary(graph, op, b, a);
  const struct node *divisor = node_at(graph, b);
  bool may_trap = op >= OP_UDIV && op <= OP_SREM &&
                  (divisor->kind != NODE_NUMBER || !divisor->value ||
                   divisor->value == width_mask(min_u64(divisor->width, 64)));
  struct node node = {.kind = NODE_OPERATION,
                      .op = op,
                      .flags = may_trap && op <= OP_SDIV ? NODE_IS_EFFECT : 0,
                      .width = op >= OP_EQ ? 1 : width_of(graph, a),
                      .in = {a, b}};
  ref simpler = may_trap ? 0 : fold(graph, op, a, b);
  simpler = simpler ? simpler : quotient_of(graph, &node);
  return simpler ? simpler : node_add(graph, node);
}

ref node_unary(struct graph *graph, enum opcode op, ref a) {
  return node_add(
      graph,
      (struct node){.kind = NODE_OPERATION, .op = op, .width = width_of(graph, a), .in = {a}});
}

ref node_term(struct graph *graph, enum term_op op, unsigned width, ref a, ref b) {
  return node_add(graph, (struct node){.kind = NODE_TERM, .op = op, .width = width, .in = {a, b}});
}

ref node_select(struct graph *graph, ref condition, ref a, ref b) {
  if (a == b || is_number(graph, condition))
    return a == b || node_at(graph, condition)->value ? a : b;
  const struct node *negation = node_at(graph, condition);
  if (node_is(graph, condition, OP_XOR) && is_number(graph, negation->in[1]))
    return node_select(graph, negation->in[0], b, a);
  return node_add(
      graph,
      (struct node){.kind = NODE_SELECT, .width = width_of(graph, a), .in = {a, b, condition}});
}
