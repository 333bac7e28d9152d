// Checks divisions, shifts and signed arithmetic.
#pragma once
#include "exec/executor.h"

// Checks a division, or an instruction with FLAG_CHECKED. Sets `*poison` to the condition under
// which the result is poison.
bool check_arithmetic(struct exec *exec, struct value left, struct value right, term_t *poison);
enum finding_kind arithmetic_fault_kind(const struct instruction *instruction);
const char *arithmetic_name(const struct instruction *instruction);

// The condition under which the running left shift of a signed value is undefined.
term_t shift_overflows(struct exec *exec, struct value left, struct value right);
