// Unset bits and poison are harmless until a value that has them takes effect. That is checked
// here.
//
// Poison carries the index of the instruction that made it, so that the finding is at the overflow
// or the shift, as it is in code that was not optimised.
#pragma once
#include "exec/executor.h"

enum { CULPRIT_WIDTH = 32 }; // of the shadow of a poison value

// Reports what is unset or poison in a value that now has an effect, and returns the rest of it.
// `effect` completes "an uninitialised value ...".
struct value use_value(struct exec *exec, struct value value, const char *effect);
// The same for poison alone, which may not be stored.
struct value use_poison(struct exec *exec, struct value value);
// Gives `result` the poison of `source`, where it has none of its own.
struct value add_poison(struct exec *exec, struct value result, unsigned width,
                        struct value source);
// Ends the state, quietly, on the inputs where a fault is only due to a value that was reported.
bool drop_after_unset(struct exec *exec, struct value value, term_t condition);
