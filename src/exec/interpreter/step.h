// Runs one instruction in full generality: the interpreter's slow path.
#pragma once
#include "exec/executor.h"

// Runs any instruction, whatever its operands, and moves on.
bool step(struct exec *exec);
// Where a load or a store goes.
struct value step_address(struct exec *exec, const struct instruction *at);
// For an instruction that only has a result.
bool step_compute(struct exec *exec, const struct instruction *at, struct value *result);
// Simplifies those of the instruction's operands that the path has settled. False if none is.
bool substitute_operands(struct exec *exec);
