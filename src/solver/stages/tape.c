// Flattening terms, and evaluating them one value or many values at a time.
#include "solver/stages/tape.h"

void tape_clear(struct tape *tape) {
  slots_reset(&tape->places);
  tape->steps.count = tape->inputs.count = 0;
  tape->has_floats = false;
  VECTOR_PUSH(tape->steps, (struct step){.term = TERM_FALSE, .op = TERM_CONSTANT});
}

void tape_free(struct tape *tape) {
  VECTOR_FREE(tape->steps);
  VECTOR_FREE(tape->inputs);
  VECTOR_FREE(tape->stack);
  VECTOR_FREE(tape->lanes);
  slots_free(&tape->places);
}

// Constants are placed by the steps that use them, so that big tables take no room.
static bool needs_no_visit(void *context, term_t term) {
  const struct tape *tape = context;
  return slots_have(&tape->places, term) || term_node(tape->terms, term)->op == TERM_CONSTANT;
}

static uint32_t append(struct tape *tape, struct step step) {
  uint32_t place = (uint32_t)tape->steps.count;
  slots_put(&tape->places, step.term, place);
  VECTOR_PUSH(tape->steps, step);
  return place;
}

static uint32_t place_of(struct tape *tape, term_t term) {
  if (slots_have(&tape->places, term))
    return slots_get(&tape->places, term);
  uint64_t value = term_node(tape->terms, term)->value;
  return append(tape, (struct step){.term = term, .op = TERM_CONSTANT, .value = value});
}

bool tape_add(struct tape *tape, term_t root, size_t most_steps) {
  tape->stack.count = 0;
  VECTOR_PUSH(tape->stack, root);
  for (term_t term; (term = term_walk_next(tape->terms, &tape->stack, needs_no_visit, tape));) {
    const struct term_node *node = term_node(tape->terms, term);
    // An operand that is wider than both the result and the first operand does not occur, and a
    // first operand that is not a constant has been checked itself.
    bool wide_operand = node->arity && node->op != TERM_EXTRACT && node_operand_width(node) > 64;
    if (node->width > 64 || wide_operand || tape->steps.count + 4 > most_steps)
      return false;
    struct step step = {.term = term, .op = node->op};
    for (unsigned i = 0; i < (node->op == TERM_TABLE ? 1U : node->arity); i++)
      step.operands[i] = place_of(tape, node_children(node)[i]);
    for (uint32_t i = 0; node->op == TERM_TABLE && i < node_table_count(node); i++)
      step.reads_entries |=
          term_node(tape->terms, node_table_entries(node)[i])->op != TERM_CONSTANT;
    uint32_t place = append(tape, step);
    if (node->op == TERM_INPUT)
      VECTOR_PUSH(tape->inputs, place);
    tape->has_floats |= term_op_is_float(node->op);
  }
  uint32_t place = place_of(tape, root);
  tape->steps.at[place].is_root = true;
  return true;
}

bool tape_run(struct tape *tape) {
  bool holds = true;
  VECTOR_EACH (step, tape->steps) {
    step->value = tape_compute(tape, step);
    holds &= !step->is_root || step->value;
  }
  return holds;
}

void tape_reserve_lanes(struct tape *tape) {
  VECTOR_RESERVE(tape->lanes, tape->steps.count * BYTE_VALUES);
}

// Lane i of an operand is at[i & mask].
struct operand {
  const uint64_t *at;
  unsigned mask;
};

static struct operand operand_of(const struct tape *tape, const struct step *user, uint32_t place) {
  const struct step *step = &tape->steps.at[place];
  if (step->tag == user->tag)
    return (struct operand){tape_lanes(tape, place), BYTE_VALUES - 1};
  return (struct operand){&step->value, 0};
}

static uint64_t lane_of(struct operand operand, unsigned lane) {
  return operand.at[lane & operand.mask];
}

static void run_table(struct tape *tape, uint32_t place, const uint8_t *lanes, unsigned count) {
  const struct step *step = &tape->steps.at[place];
  struct operand index = operand_of(tape, step, step->operands[0]);
  uint64_t *out = tape_lanes(tape, place);
  for (unsigned i = 0; i < count; i++) {
    term_t entry = node_table_select(step_node(tape, step), lane_of(index, lanes[i]));
    const struct term_node *node = term_node(tape->terms, entry);
    out[lanes[i]] = node->op == TERM_CONSTANT
                        ? node->value
                        : lane_of(operand_of(tape, step, tape_place(tape, entry)), lanes[i]);
  }
}

// Inlined with a constant `op`, this is a loop with no dispatch inside it.
__attribute__((always_inline)) static inline void
run_op(enum term_op op, struct tape *tape, uint32_t place, const uint8_t *lanes, unsigned count) {
  const struct step *step = &tape->steps.at[place];
  struct term_node node = *step_node(tape, step);
  struct operand a = operand_of(tape, step, step->operands[0]);
  struct operand b = operand_of(tape, step, step->operands[1]);
  struct operand c = operand_of(tape, step, step->operands[2]);
  uint64_t *out = tape_lanes(tape, place);
  node.op = (uint8_t)op;
  for (unsigned i = 0; i < count; i++) {
    unsigned lane = lanes[i];
    out[lane] = node_apply(&node, lane_of(a, lane), lane_of(b, lane), lane_of(c, lane));
  }
}

void tape_run_lanes(struct tape *tape, uint32_t place, const uint8_t *lanes, unsigned count) {
  enum term_op op = tape->steps.at[place].op;
  switch (op) {
  case TERM_INPUT:
    for (unsigned i = 0; i < count; i++)
      tape_lanes(tape, place)[lanes[i]] = lanes[i];
    break;
  case TERM_TABLE: run_table(tape, place, lanes, count); break;
#define SPECIALISE(OP) \
  case OP: run_op(OP, tape, place, lanes, count); break;
    SPECIALISE(TERM_EXTRACT)
    SPECIALISE(TERM_CONCAT)
    SPECIALISE(TERM_ITE)
    SPECIALISE(TERM_ADD)
    SPECIALISE(TERM_SUB)
    SPECIALISE(TERM_MUL)
    SPECIALISE(TERM_UDIV)
    SPECIALISE(TERM_UREM)
    SPECIALISE(TERM_AND)
    SPECIALISE(TERM_OR)
    SPECIALISE(TERM_XOR)
    SPECIALISE(TERM_EQ)
    SPECIALISE(TERM_ULT)
    SPECIALISE(TERM_SLT)
    SPECIALISE(TERM_NOT)
    SPECIALISE(TERM_ZEXT)
    SPECIALISE(TERM_SEXT)
#undef SPECIALISE
  default: run_op(op, tape, place, lanes, count); break;
  }
}
