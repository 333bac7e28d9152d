// Floating-point operations that round as the running thread has asked, and raise exceptions there.
// They are for a program that has a `float_environment`.
#pragma once
#include "ir/builder/operations.h"
#include "term/float.h"

static inline bool program_has_float_environment(const struct program *program) {
  return program->float_environment.bits;
}

// The operation's own `mode` is not used. The first raises what the operation does, and the last
// instruction of the second gives its result.
void emit_float_exceptions(struct emitter *emitter, struct float_operation how, operand a,
                           operand b);
operand emit_float_result(struct emitter *emitter, struct float_operation how, operand a,
                          operand b);
