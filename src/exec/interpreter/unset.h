// Which bits of a result are unset. A bit counts as set only if no choice of the operands' unset
// bits could change it, and the rules are exact for what bit-fields, padding and masks need.
#pragma once
#include "exec/executor.h"

// The result's unset bits, given operands of which one has some.
term_t unset_bits(struct exec *exec, enum opcode op, unsigned width, struct value left,
                  struct value right);
