// Comparisons, branches, jumps and switches.
#include "frontends/jvm/lower/lowering.h"

// In the order of the opcodes. Each is followed by its opposite.
enum relation { EQUAL, UNEQUAL, LESS, AT_LEAST, GREATER, AT_MOST };

struct condition {
  enum opcode op; // OP_EQ or OP_SLT
  unsigned width;
  operand a, b;
  bool is_negated;
};

static struct condition of_integers(enum relation relation, unsigned width, operand a, operand b) {
  bool is_swapped = relation >= GREATER;
  return (struct condition){relation < LESS ? OP_EQ : OP_SLT, width, is_swapped ? b : a,
                            is_swapped ? a : b, relation % 2};
}

// A NaN compares as less after fcmpl and dcmpl, and as greater after the other two.
static struct condition of_floats(struct emitter *emitter, enum relation relation, unsigned width,
                                  operand a, operand b, bool nan_is_less) {
  operand holds = emit_term(emitter, relation < LESS ? TERM_FEQ : TERM_FLT, width, 1,
                            nan_is_less ? b : a, nan_is_less ? a : b);
  bool takes_nan = relation >= LESS && (relation < GREATER) == nan_is_less;
  if (takes_nan)
    holds = emit_binary(emitter, OP_OR, 1, holds, emit_term(emitter, TERM_FEQ, width, 1, a, b));
  return (struct condition){OP_EQ, 1, holds, emit_number(emitter, 0), relation % 2 == takes_nan};
}

static struct condition of_comparison(struct emitter *emitter, enum jvm_opcode comparison,
                                      enum relation relation, operand a, operand b) {
  return comparison == JVM_LCMP ? of_integers(relation, 64, a, b)
                                : of_floats(emitter, relation, comparison >= JVM_DCMPL ? 64 : 32, a,
                                            b, comparison == JVM_FCMPL || comparison == JVM_DCMPL);
}

static operand select_by(struct emitter *emitter, struct condition condition, unsigned width,
                         operand yes, operand no) {
  operand holds = emit_binary(emitter, condition.op, condition.width, condition.a, condition.b);
  return emit_select(emitter, width, holds, condition.is_negated ? no : yes,
                     condition.is_negated ? yes : no);
}

static int64_t next_offset(const struct lowering *lowering) {
  return lowering->rest.at - lowering->code.at;
}

// The kind of the constant or the local that an instruction pushes, or 0 if it does anything else.
static char pushed_kind(struct decoded decoded) {
  unsigned opcode = decoded.opcode;
  switch (opcode) {
  case JVM_ICONST_M1 ... JVM_SIPUSH: return "IIIIIIIJJFFFDDII"[opcode - JVM_ICONST_M1];
  case JVM_ILOAD ... JVM_ALOAD - 1: return "IJFD"[opcode - JVM_ILOAD];
  case JVM_ILOAD_0 ... JVM_ALOAD_0 - 1: return "IJFD"[(opcode - JVM_ILOAD_0) / 4];
  default: return 0;
  }
}

// In a library, a choice between two plain numbers is no branch. So `return a < b` does not fork.
static bool lower_as_select(struct lowering *lowering, struct condition condition, int64_t target) {
  struct reader code = lowering->code, rest = lowering->rest;
  char kind = pushed_kind(opcode_decode(code, &rest));
  int64_t jump_offset = rest.at - code.at;
  struct decoded jump = opcode_decode(code, &rest);
  struct reader other = rest;
  if (lowering->is_users || !kind || jump.opcode != JVM_GOTO || rest.at - code.at != target ||
      pushed_kind(opcode_decode(code, &rest)) != kind ||
      rest.at - code.at != jump_offset + jump.number)
    return false;
  lower_instruction(lowering);
  operand no = pop(lowering, kind);
  lowering->rest = other;
  lower_instruction(lowering);
  push(lowering, kind,
       select_by(&lowering->emitter, condition, kind_width(kind), pop(lowering, kind), no));
  return true;
}

// Coverage tells a side by the instruction that it leads to, so no other way may lead there.
static bool is_shared(const struct lowering *lowering, int64_t target, uint32_t own_entries) {
  return lowering->is_users && !lowering->damage &&
         lowering->offsets[target].entries + lowering->offsets[target].is_fallen_into > own_entries;
}

static void lower_conditional(struct lowering *lowering, struct condition condition,
                              int64_t target) {
  struct emitter *emitter = &lowering->emitter;
  if (lower_as_select(lowering, condition, target))
    return;
  stack_settle(lowering);
  label taken = block_at(lowering, target), next = block_at(lowering, next_offset(lowering));
  label yes = is_shared(lowering, target, 1) ? emit_label(emitter) : taken;
  label no = is_shared(lowering, next_offset(lowering), 1) ? emit_label(emitter) : next;
  emit_branch(emitter, condition.op == OP_EQ ? OP_BRANCH_EQ : OP_BRANCH_SLT, condition.width,
              condition.a, condition.b, condition.is_negated ? no : yes,
              condition.is_negated ? yes : no);
  const label stubs[][2] = {{yes, taken}, {no, next}};
  for (size_t i = 0; i < COUNT_OF(stubs); i++)
    if (stubs[i][0] != stubs[i][1]) {
      emit_place(emitter, stubs[i][0]);
      emit_jump(emitter, stubs[i][1]);
    }
  lowering->has_ended = true;
}

static void lower_comparison(struct lowering *lowering, enum jvm_opcode opcode) {
  struct emitter *emitter = &lowering->emitter;
  char kind = "JFFDD"[opcode - JVM_LCMP];
  operand b = pop(lowering, kind), a = pop(lowering, kind);
  struct reader rest = lowering->rest;
  int64_t offset = next_offset(lowering);
  struct decoded next = opcode_decode(lowering->code, &rest);
  if (next.opcode >= JVM_IFEQ && next.opcode < JVM_IF_ICMPEQ &&
      !lowering->offsets[offset].entries) {
    lowering->rest = rest;
    lower_conditional(lowering, of_comparison(emitter, opcode, next.opcode - JVM_IFEQ, a, b),
                      offset + next.number);
    return;
  }
  operand sign = select_by(emitter, of_comparison(emitter, opcode, GREATER, a, b), 32,
                           emit_number(emitter, 1), emit_number(emitter, 0));
  push(lowering, 'I',
       select_by(emitter, of_comparison(emitter, opcode, LESS, a, b), 32,
                 emit_number(emitter, UINT32_MAX), sign));
}

static struct condition pop_condition(struct lowering *lowering, enum jvm_opcode opcode) {
  operand zero = emit_number(&lowering->emitter, 0);
  if (opcode < JVM_IF_ICMPEQ)
    return of_integers(opcode - JVM_IFEQ, 32, pop(lowering, 'I'), zero);
  if (opcode >= JVM_IFNULL)
    return of_integers(opcode - JVM_IFNULL, 64, pop(lowering, 'L'), zero);
  // The box of a symbolic number is made anew, though the JVM may have one box for that number.
  if (opcode >= JVM_IF_ACMPEQ && lowering->is_users) {
    CALL_HELPER(lowering, "Boxes", "areSame");
    return of_integers(opcode == JVM_IF_ACMPEQ ? UNEQUAL : EQUAL, 32, pop(lowering, 'I'), zero);
  }
  char kind = opcode < JVM_IF_ACMPEQ ? 'I' : 'L';
  operand b = pop(lowering, kind), a = pop(lowering, kind);
  return of_integers((opcode - JVM_IF_ICMPEQ) % 6, kind_width(kind), a, b);
}

typedef VECTOR(struct switch_case) case_vector;

// Until the switch is emitted, a case's target is an offset.
static void emit_cases(struct lowering *lowering, unsigned width, operand value, case_vector *cases,
                       int64_t otherwise) {
  struct emitter *emitter = &lowering->emitter;
  struct map stubs = {0}; // by the label of a block, plus 1
  u32_vector blocks = {0};
  VECTOR_PUSH(*cases, (struct switch_case){0, (uint32_t)otherwise});
  VECTOR_EACH (each, *cases) {
    label block = block_at(lowering, each->target);
    uint64_t *stub = map_slot(&stubs, block + 1);
    if (!*stub) {
      *stub = emit_label(emitter);
      VECTOR_PUSH(blocks, block);
    }
    each->target = (label)*stub;
  }
  emit_switch(emitter, width, value, cases->at, cases->count - 1, VECTOR_LAST(*cases).target);
  VECTOR_EACH (block, blocks) {
    emit_place(emitter, (label)map_get(&stubs, *block + 1));
    emit_jump(emitter, *block);
  }
  map_free(&stubs);
  VECTOR_FREE(blocks);
  VECTOR_FREE(*cases);
  lowering->has_ended = true;
}

static void lower_switch(struct lowering *lowering, struct decoded decoded) {
  case_vector cases = {0};
  operand subject = pop(lowering, 'I');
  int64_t offset = lowering->offset;
  stack_settle(lowering);
  for (int32_t value, distance; opcode_next_case(&decoded, &value, &distance);)
    if (distance != decoded.number)
      VECTOR_PUSH(cases, (struct switch_case){(uint32_t)value, (uint32_t)(offset + distance)});
  emit_cases(lowering, 32, subject, &cases, offset + decoded.number);
}

// A subroutine may return to after any jsr that has been reached with the stack that it has now.
static void lower_subroutine_return(struct lowering *lowering, uint32_t slot) {
  case_vector cases = {0};
  stack_settle(lowering);
  VECTOR_EACH (offset, lowering->returns)
    if (!lowering->offsets[*offset].is_reached ||
        lowering->offsets[*offset].depth == lowering->stack.count)
      VECTOR_PUSH(cases, (struct switch_case){*offset, *offset});
  int64_t last = cases.count ? (int64_t)VECTOR_POP(cases).target : -1;
  hide(lowering, true);
  emit_cases(lowering, 64, local_register(lowering, slot, 'L'), &cases, last);
}

static void lower_jump(struct lowering *lowering, struct decoded decoded) {
  if (decoded.opcode == JVM_JSR) {
    block_at(lowering, next_offset(lowering));
    push(lowering, 'L', emit_number(&lowering->emitter, (uint64_t)next_offset(lowering)));
  }
  stack_settle(lowering);
  emit_jump(&lowering->emitter, block_at(lowering, (int64_t)lowering->offset + decoded.number));
  lowering->has_ended = true;
}

void lower_branch(struct lowering *lowering, struct decoded decoded) {
  if (decoded.opcode < JVM_IFEQ)
    lower_comparison(lowering, decoded.opcode);
  else if (decoded.opcode == JVM_GOTO || decoded.opcode == JVM_JSR)
    lower_jump(lowering, decoded);
  else if (decoded.opcode == JVM_RET)
    lower_subroutine_return(lowering, decoded.index);
  else if (decoded.opcode == JVM_TABLESWITCH || decoded.opcode == JVM_LOOKUPSWITCH)
    lower_switch(lowering, decoded);
  else
    lower_conditional(lowering, pop_condition(lowering, decoded.opcode),
                      (int64_t)lowering->offset + decoded.number);
}
