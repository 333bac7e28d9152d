#include "ir/analysis/flow.h"

void flow_successors(const struct program *program, uint32_t index, u32_vector *successors) {
  const struct instruction *at = &program->code.at[index];
  switch (at->op) {
  case OP_RETURN:
  case OP_UNSUPPORTED: break;
  case OP_FAULT:
    if (index + 1 < program->code.count && at[1].op == OP_UNWIND)
      VECTOR_PUSH(*successors, at[1].c);
    break;
  case OP_UNWIND:
    VECTOR_PUSH(*successors, at->c);
    VECTOR_PUSH(*successors, index + 1);
    break;
  case OP_JUMP: VECTOR_PUSH(*successors, at->c); break;
  case OP_BRANCH_EQ:
  case OP_BRANCH_ULT:
  case OP_BRANCH_SLT:
    VECTOR_PUSH(*successors, at->result);
    VECTOR_PUSH(*successors, at->c);
    break;
  case OP_SWITCH:
    for (uint32_t i = 0; i < at->result; i++)
      VECTOR_PUSH(*successors, program->cases.at[at->b + i].target);
    VECTOR_PUSH(*successors, at->c);
    break;
  default:
    if (index + 1 < program->code.count)
      VECTOR_PUSH(*successors, index + 1);
  }
}

const struct function *flow_exact_callee(const struct program *program,
                                         const struct instruction *at) {
  if (at->op != OP_CALL || at->flags & FLAG_INDIRECT)
    return NULL;
  const struct function *callee = &program->functions.at[at->a];
  return function_is_defined(callee) && callee->parameters == at->c && callee->results == at->extra
             ? callee
             : NULL;
}

bool flow_calls_new_code(const struct program *program, const struct instruction *at) {
  return at->op == OP_CALL && !(at->flags & FLAG_INDIRECT) &&
         program->functions.at[at->a].is_deferred && !program->functions.at[at->a].in_runtime;
}

static void add_use(register_use_vector *uses, operand which, struct register_use use) {
  use.index = operand_index(which);
  if (!operand_is_constant(which))
    VECTOR_PUSH(*uses, use);
}

static void add_value(register_use_vector *uses, operand which, uint16_t width) {
  add_use(uses, which, (struct register_use){.width = width});
}

void flow_uses(const struct program *program, const struct instruction *at,
               register_use_vector *uses) {
  struct register_use address = {
      .width = (uint16_t)(8 * program->pointer_bytes), .position = UINT16_MAX, .is_address = true};
  uses->count = 0;
  switch (at->op) {
  case OP_STACK_SAVE:
  case OP_JUMP:
  case OP_UNWIND:
  case OP_FAULT:
  case OP_UNSUPPORTED: break;
  case OP_MOVE:
  case OP_FREEZE:
  case OP_SWITCH: add_value(uses, at->a, at->width); break;
  case OP_TRUNCATE:
  case OP_ZERO_EXTEND:
  case OP_SIGN_EXTEND: add_value(uses, at->a, at->extra); break;
  case OP_TERM:
  case OP_INDEX:
    add_value(uses, at->a, at->op == OP_INDEX ? at->width : at->extra);
    add_value(uses, at->b, at->extra);
    break;
  case OP_STORE: add_value(uses, at->b, at->width); __attribute__((fallthrough));
  case OP_LOAD:
  case OP_ALLOCA: add_use(uses, at->a, address); break;
  case OP_STACK_RESTORE:
  case OP_SCOPE_END: add_value(uses, at->a, 0); break;
  case OP_CALL:
  case OP_BUILTIN:
  case OP_RETURN:
    if (at->op == OP_CALL && at->flags & FLAG_INDIRECT)
      add_use(uses, at->a, address);
    for (uint16_t i = 0; i < at->width; i++)
      add_use(uses, program->operands.at[at->b + i],
              (struct register_use){.width = (uint16_t)program_widths(program, at->c)[i],
                                    .position = i});
    break;
  case OP_SELECT: add_value(uses, at->c, 1); __attribute__((fallthrough));
  default: add_value(uses, at->a, at->width); add_value(uses, at->b, at->width);
  }
}

uint32_t flow_result_count(const struct program *program, const struct instruction *at) {
  if (at->op == OP_CALL || at->op == OP_BUILTIN)
    return program->shapes.at[at->extra].count;
  return at->op <= OP_LOAD || at->op == OP_ALLOCA || at->op == OP_STACK_SAVE;
}
