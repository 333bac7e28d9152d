// Floating-point operations that round as the running thread has asked, and raise exceptions there.
// In a program with no `float_environment` they are plain term operations.
#pragma once
#include "ir/builder/operations.h"
#include "term/float.h"

static inline bool program_has_float_environment(const struct program *program) {
  return program->float_environment.bits;
}

// The operation's own `mode` is not used. Its last instruction gives the result.
operand emit_float_operation(struct emitter *emitter, struct float_operation how, operand a,
                             operand b);
// Only raises what it would.
void emit_float_exceptions(struct emitter *emitter, struct float_operation how, operand a, operand b);
