#include "ir/builder/floats.h"

#include "libc/floats/environment.h"

// The running thread's environment, and the offset of the operation's unit in each of its arrays.
static operand environment_of(struct emitter *emitter, struct float_operation how, size_t *unit) {
  struct program *program = emitter->program;
  bool is_x87 = (how.from == 80 && !float_op_takes_integer(how.op)) ||
                (how.to == 80 && how.op != TERM_FLOAT_TO_SIGNED);
  *unit = is_x87 ? UNIT_X87 : UNIT_SSE;
  return emit_compute(
      emitter, (struct instruction){.op = OP_MOVE,
                                    .width = (uint16_t)(8 * program->pointer_bytes),
                                    .extra = MOVE_THREAD_LOCAL,
                                    .a = program_constant(program, program->float_environment)});
}

static operand call_in_mode(struct emitter *emitter, const char *builtin, unsigned width,
                            struct float_operation how, operand a, operand b) {
  size_t unit;
  operand environment = environment_of(emitter, how, &unit);
  operand mode =
      emit_load(emitter, 8, environment, offsetof(struct float_environment, modes) + unit);
  return emit_builtin(emitter, builtin, width,
                      ARGUMENTS({emit_number(emitter, float_operation_pack(how)), 32}, {mode, 8},
                                {a, how.from}, {b, how.from}));
}

void emit_float_exceptions(struct emitter *emitter, struct float_operation how, operand a,
                           operand b) {
  size_t unit;
  operand raised = call_in_mode(emitter, "float_exceptions", FLOAT_EXCEPTIONS_WIDTH, how, a, b);
  operand environment = environment_of(emitter, how, &unit);
  size_t flags = offsetof(struct float_environment, flags) + unit;
  emit_store(emitter, 8, environment, flags,
             emit_binary(emitter, OP_OR, 8, emit_load(emitter, 8, environment, flags), raised));
}

operand emit_float_result(struct emitter *emitter, struct float_operation how, operand a,
                          operand b) {
  return call_in_mode(emitter, "float_result", how.to, how, a, b);
}
