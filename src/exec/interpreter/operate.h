// Arithmetic on values that are symbolic, wide, partly unset or poison.
#pragma once
#include "exec/executor.h"

// The result of the running instruction, which computes on a and b.
bool operate(struct exec *exec, struct value a, struct value b, struct value *result);
struct value compare(struct exec *exec, enum opcode op, struct value a, struct value b);
struct value select_value(struct exec *exec, struct value condition, struct value a,
                          struct value b);
// The term that an instruction computes from two terms.
term_t operation_term(struct exec *exec, enum opcode op, term_t a, term_t b);
// Whether an OP_INDEX on concrete operands neither wraps nor changes its pointer's origin.
bool index_is_plain(const struct exec *exec, const struct instruction *at, struct value base,
                    struct value count);
