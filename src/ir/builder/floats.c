#include "ir/builder/floats.h"

#include "libc/floats/environment.h"

// Returns the thread's mode.
static operand raise_exceptions(struct emitter *emitter, struct float_operation how, operand a,
                                operand b) {
  struct program *program = emitter->program;
  size_t unit = (how.from == 80 && !float_op_takes_integer(how.op)) ||
                        (how.to == 80 && how.op != TERM_FLOAT_TO_SIGNED)
                    ? UNIT_X87
                    : UNIT_SSE;
  operand environment = emit_compute(
      emitter, (struct instruction){.op = OP_MOVE,
                                    .width = (uint16_t)(8 * program->pointer_bytes),
                                    .extra = MOVE_THREAD_LOCAL,
                                    .a = program_constant(program, program->float_environment)});
  size_t flags = offsetof(struct float_environment, flags) + unit;
  operand mode = emit_load(emitter, 8, environment, offsetof(struct float_environment, modes) + unit);
  operand raised = emit_builtin(emitter, "float_exceptions", FLOAT_EXCEPTIONS_WIDTH,
                                ARGUMENTS({emit_number(emitter, float_operation_pack(how)), 32},
                                          {mode, 8}, {a, how.from}, {b, how.from}));
  emit_store(emitter, 8, environment, flags,
             emit_binary(emitter, OP_OR, 8, emit_load(emitter, 8, environment, flags), raised));
  return mode;
}

void emit_float_exceptions(struct emitter *emitter, struct float_operation how, operand a, operand b) {
  if (program_has_float_environment(emitter->program))
    raise_exceptions(emitter, how, a, b);
}

operand emit_float_operation(struct emitter *emitter, struct float_operation how, operand a,
                             operand b) {
  if (!program_has_float_environment(emitter->program))
    return emit_term(emitter, how.op, how.from, how.to, a, b);
  operand mode = raise_exceptions(emitter, how, a, b);
  return emit_builtin(emitter, "float_result", how.to,
                      ARGUMENTS({emit_number(emitter, float_operation_pack(how)), 32}, {mode, 8},
                                {a, how.from}, {b, how.from}));
}
