// Checks what C asks of pointers beyond their bounds: alignment, sums that do not wrap round, and
// pairs from one object.
#pragma once
#include "exec/executor.h"

// For the running load or store.
bool check_alignment(struct exec *exec, struct value pointer);
// The condition under which the running index wraps round, or leaves a null pointer.
term_t pointer_wraps(struct exec *exec, struct value base, struct value index);
// Whether all of a pointer's poison comes from offsets that wrap.
bool has_only_wrapped(const struct exec *exec, struct value pointer);
// Reports an access through such a pointer that is in bounds only because its offset wrapped.
bool check_wrapped_access(struct exec *exec, struct value pointer, term_t happens);
// For the running comparison or subtraction of pointers.
bool check_pair(struct exec *exec, struct value a, struct value b);
