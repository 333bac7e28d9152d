// Instructions that only compute. Most are the rows of meaning.h, which here build nodes.
#define WORD(op, a, b) graph_apply(translator->graph, TERM_##op, width, a, b)
#define WIDE(op, a, b) graph_apply(translator->graph, TERM_##op, 64, a, b)
#define NUMBER(value) graph_number(translator->graph, value)
#define CHOICE(condition, a, b) graph_choose(translator->graph, condition, a, b)

#include "exec/jit/translate/translator.h"

// An operand that has never had an origin here is taken to have none.
static struct pair number_operand(struct translator *translator, operand which) {
  struct pair value = operand_of(translator, which);
  if (may_meet_origin(translator) || is_number(translator->graph, value.tag)) {
    require_concrete(translator, value.tag);
    return value;
  }
  require_plain(translator, value.tag);
  return plain(translator, value.bits);
}

static struct pair concrete_operand(struct translator *translator, operand which) {
  struct pair value = operand_of(translator, which);
  require_concrete(translator, value.tag);
  return value;
}

#define NAME_OPERANDS(fetch)                                                              \
  const struct instruction *at = instruction_at_hand(translator);                         \
  struct pair a = fetch(translator, at->a), b = fetch(translator, at->b);                 \
  __attribute__((unused)) ref x = a.bits, y = b.bits, x_origin = a.tag, y_origin = b.tag; \
  unsigned width = at->width

// The origin of a result from plain operands is none, which saves building it.
#define ARITHMETIC_FUNCTION(unused, name, is_hard, result, origin, ...)            \
  static void translate_##name(struct translator *translator) {                    \
    NAME_OPERANDS(number_operand);                                                 \
    give_up_if(translator, is_hard);                                               \
    bool is_plain = x_origin == translator->graph->zero && y_origin == x_origin;   \
    set_result(translator, (struct pair){result, is_plain ? x_origin : (origin)}); \
  }
ARITHMETIC(ARITHMETIC_FUNCTION, )

#define COMPARISON_FUNCTION(unused, name, holds, ...)          \
  static ref condition_##name(struct translator *translator) { \
    NAME_OPERANDS(concrete_operand);                           \
    return holds;                                              \
  }
COMPARISONS(COMPARISON_FUNCTION, )

// Pointers that are ordered or subtracted lead into one object.
static void require_one_object(struct translator *translator) {
  NAME_OPERANDS(concrete_operand);
  (void)width;
  if (!at->has_met_limit && waypoint_at(translator, translator->at)->has_run) {
    give_up_if(translator, NEGATED(WIDE(EQ, x_origin, y_origin)));
    return;
  }
  ref is_loose =
      EITHER(WIDE(ULT, x_origin, NUMBER(SLOT_LIMIT)), WIDE(ULT, y_origin, NUMBER(SLOT_LIMIT)));
  give_up_if(translator, NEGATED(EITHER(IS_SAME_OBJECT, is_loose)));
}

static void translate_pointer_difference(struct translator *translator) {
  NAME_OPERANDS(concrete_operand);
  if (!has_failed(translator) && !at->has_met_limit) {
    give_up_if(translator, WIDE(EQ, x_origin, NUMBER(ORIGIN_MIXED)));
    give_up_if(translator, NEGATED(WIDE(EQ, x_origin, y_origin)));
    set_result(translator, plain(translator, OF(SUB)));
  } else {
    set_result(translator, (struct pair){OF(SUB), DIFFERENCE_ORIGIN});
  }
}

ref translate_condition(struct translator *translator, enum handler handler) {
  if (handler == HANDLER_ordered_pair)
    require_one_object(translator);
  switch (instruction_at_hand(translator)->op) {
  case OP_EQ:
  case OP_BRANCH_EQ: return condition_eq(translator);
  case OP_NE: return condition_ne(translator);
  case OP_ULE: return condition_ule(translator);
  case OP_SLE: return condition_sle(translator);
  case OP_SLT:
  case OP_BRANCH_SLT: return condition_slt(translator);
  default: return condition_ult(translator);
  }
}

static ref count_bits(struct translator *translator, enum handler handler) {
  const struct instruction *at = instruction_at_hand(translator);
  ref x = concrete_operand(translator, at->a).bits;
  struct node node = {.op = handler == HANDLER_popcount        ? NODE_POPCOUNT
                            : handler == HANDLER_leading_zeros ? NODE_HIGHEST_ONE
                                                               : NODE_LOWEST_ONE,
                      .width = 64,
                      .in = {x},
                      .most = 64};
  ref count = graph_add(translator->graph, node);
  if (handler == HANDLER_leading_zeros)
    count = graph_apply(translator->graph, TERM_SUB, 32, NUMBER(at->width - 1U), count);
  return handler == HANDLER_popcount ? count : CHOICE(IS_ZERO(x), NUMBER(at->width), count);
}

static void translate_resize(struct translator *translator) {
  const struct instruction *at = instruction_at_hand(translator);
  struct pair a = number_operand(translator, at->a);
  set_result(translator,
             (struct pair){at->op == OP_SIGN_EXTEND
                               ? graph_sign_extend(translator->graph, a.bits, at->extra, at->width)
                           : at->op == OP_TRUNCATE
                               ? WIDE(AND, a.bits, NUMBER(width_mask(at->width)))
                               : a.bits,
                           is_not_zero(translator, a.tag)});
}

static bool is_host_float(unsigned width) { return width == 32 || width == 64; }

// 0 if the host has no instruction for it.
static ref float_operation(struct translator *translator, const struct instruction *at, ref x,
                           ref y) {
  struct node node = {.op = (uint8_t)at->c,
                      .width = (uint8_t)at->width,
                      .from = (uint8_t)at->extra,
                      .in = {x, at->c < TERM_NOT ? y : 0},
                      .most = width_mask(at->width)};
  if (at->c == TERM_UNSIGNED_TO_FLOAT && most_of(translator->graph, x) >> 63) {
    if (has_failed(translator))
      return 0;
    give_up_if(translator, with(translator, TERM_SLT, x, 0));
  }
  if (at->c == TERM_SIGNED_TO_FLOAT || at->c == TERM_UNSIGNED_TO_FLOAT) {
    node.in[0] =
        at->c == TERM_SIGNED_TO_FLOAT ? graph_sign_extend(translator->graph, x, at->extra, 64) : x;
    node.op = TERM_SIGNED_TO_FLOAT;
    node.from = 64;
  }
  if (at->c == TERM_FLOAT_TO_FLOAT && at->width == at->extra)
    return x;
  return term_op_is_float(at->c) && is_host_float(node.from) &&
                 (is_comparison(&node) || is_host_float(node.width))
             ? graph_add(translator->graph, node)
             : 0;
}

static ref translate_term(struct translator *translator) {
  NAME_OPERANDS(concrete_operand);
  if (at->c >= TERM_SADD_OVERFLOWS && at->c <= TERM_UMUL_OVERFLOWS)
    return graph_apply(translator->graph, at->c, at->extra, x, y);
  if (is_number(translator->graph, x) && is_number(translator->graph, y))
    return NUMBER(word_apply(at->c, at->extra, width, node_of(translator->graph, x)->value,
                             node_of(translator->graph, y)->value, 0));
  ref result = float_operation(translator, at, x, y);
  if (result)
    return result;
  pass_argument(translator, 0, a);
  pass_argument(translator, 1, b);
  call_service(translator, SERVICE_TERM, false);
  return take_argument(translator, 0, width, 0).bits;
}

// A base in the lower half of the address space cannot wrap by an offset that fits 62 bits.
static void require_small_step(struct translator *translator, ref base, ref index, ref sum) {
  const struct instruction *at = instruction_at_hand(translator);
  struct graph *graph = translator->graph;
  int64_t offset;
  ref root = graph_split_sum(graph, base, &offset);
  root = offset >= 0 && offset <= INT32_MAX && at->width == 64 ? root : base;
  if (node_of(graph, root)->op != NODE_ADDRESS)
    give_up_if(translator, at->width == 64 ? NEGATED(WIDE(SLT, NUMBER(0), root)) : IS_ZERO(root));
  if (!(at->flags & FLAG_CHECKED))
    return;
  if (at->flags & FLAG_SUBTRACTS)
    give_up_if(translator, NEGATED(WIDE(SLT, index, NUMBER(0))));
  bool may_go_back = !(at->flags & FLAG_ADDS) && most_of(graph, index) > INT32_MAX &&
                     (at->flags & FLAG_SUBTRACTS || is_number(graph, index) ||
                      node_of(graph, index)->op == TERM_SEXT || has_failed(translator));
  if (!may_go_back)
    give_up_if(translator, NEGATED(WIDE(ULT, index, NUMBER(INT32_MAX))));
  else if (node_of(graph, index)->op != TERM_SEXT)
    give_up_if(
        translator,
        NEGATED(WIDE(EQ, index,
                     graph_sign_extend(graph, WIDE(AND, index, NUMBER(UINT32_MAX)), 32, 64))));
  if (at->width < 64)
    give_up_if(translator, WIDE(ULT, NUMBER(width_mask(at->width)), sum));
  else if (may_go_back && node_of(graph, graph_split_sum(graph, sum, &offset))->op != NODE_ADDRESS)
    give_up_if(translator, NEGATED(WIDE(SLT, NUMBER(0), sum)));
}

static void translate_index(struct translator *translator) {
  const struct instruction *at = instruction_at_hand(translator);
  struct pair base = concrete_operand(translator, at->a), count = number_operand(translator, at->b);
  ref index = graph_sign_extend(translator->graph, count.bits, at->extra, 64);
  ref sum = WIDE(ADD, base.bits, WIDE(MUL, index, NUMBER(at->c)));
  ref is_limited = NEGATED(WIDE(ULT, base.tag, NUMBER(ORIGIN_IS_LIMITED)));
  bool minds_limit =
      at->flags & (FLAG_FIELD | FLAG_RETREATS) && is_limited != translator->graph->zero;
  if (count.tag != translator->graph->zero || (minds_limit && at->has_met_limit) || at->c >> 30 ||
      waypoint_at(translator, translator->at)->failures > 1) {
    pass_argument(translator, 0, base);
    pass_argument(translator, 1, count);
    call_service(translator, SERVICE_INDEX, true);
  } else {
    if (minds_limit)
      give_up_if(translator, is_limited);
    require_small_step(translator, base.bits, index, sum);
  }
  set_result(translator, (struct pair){WIDE(AND, sum, NUMBER(width_mask(at->width))), base.tag});
}

static void translate_narrow(struct translator *translator) {
  const struct instruction *at = instruction_at_hand(translator);
  struct pair pointer = concrete_operand(translator, at->a),
              size = concrete_operand(translator, at->b);
  if (size.bits != translator->graph->zero ||
      most_of(translator->graph, pointer.tag) >= ORIGIN_IS_LIMITED)
    pointer.tag = emit_node(translator,
                            (struct node){.op = NODE_NARROW,
                                          .service = SERVICE_NARROW,
                                          .in = {pointer.bits, pointer.tag, size.bits},
                                          .value = (uint64_t)at->extra << 32 | at->c,
                                          .most = TAG_POISON - 1},
                            false);
  set_result(translator, pointer);
}

static void translate_select(struct translator *translator) {
  const struct instruction *at = instruction_at_hand(translator);
  ref condition = is_not_zero(translator, concrete_operand(translator, at->c).bits);
  struct pair a = operand_of(translator, at->a), b = operand_of(translator, at->b);
  set_result(translator,
             (struct pair){CHOICE(condition, a.bits, b.bits), CHOICE(condition, a.tag, b.tag)});
}

static void translate_check(struct translator *translator) {
  ref holds = condition_ult(translator);
  if (instruction_at_hand(translator)->flags & FLAG_CHECKED)
    give_up_if(translator, NEGATED(holds));
}

#define ARITHMETIC_CASE(unused, name, ...) \
  case HANDLER_##name: translate_##name(translator); break;
#define COMPARISON_CASE(unused, name, ...) case HANDLER_##name:

bool translate_arithmetic(struct translator *translator, enum handler handler) {
  const struct instruction *at = instruction_at_hand(translator);
  switch (handler) {
    ARITHMETIC(ARITHMETIC_CASE, )
    COMPARISONS(COMPARISON_CASE, )
  case HANDLER_ordered_pair:
    if (at->op == OP_SUB) {
      require_one_object(translator);
      translate_pointer_difference(translator);
    } else {
      set_result(translator, plain(translator, translate_condition(translator, handler)));
    }
    break;
  case HANDLER_move: set_result(translator, operand_of(translator, at->a)); break;
  case HANDLER_freeze: set_result(translator, concrete_operand(translator, at->a)); break;
  case HANDLER_popcount:
  case HANDLER_leading_zeros:
  case HANDLER_trailing_zeros:
    set_result(translator, plain(translator, count_bits(translator, handler)));
    break;
  case HANDLER_resize:
  case HANDLER_sign_extend: translate_resize(translator); break;
  case HANDLER_term_word:
    set_result(translator, plain(translator, translate_term(translator)));
    break;
  case HANDLER_select: translate_select(translator); break;
  case HANDLER_index: translate_index(translator); break;
  case HANDLER_narrow: translate_narrow(translator); break;
  case HANDLER_check: translate_check(translator); break;
  default: return false;
  }
  return true;
}
