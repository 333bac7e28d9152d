// The checks beyond bounds, lifetimes and arithmetic. executor.h says what their results mean.
#pragma once
#include "base/outcomes.h"
#include "exec/subobject.h"

struct exec;

// checks.c

bool run_check(struct exec *exec);
// When the program exits.
void report_stray_pointers(struct exec *exec);
// A fault that only an unset value brings about is not the operation's.
term_t if_set(struct exec *exec, term_t condition, struct value value);
// Once nobody wants to hear of the running instruction again, it loses its FLAG_CHECKED.
bool check_is_wanted(struct exec *exec, enum finding_kind kind);

// pointer_checks.c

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

// overlap.c

bool builtin_check_apart(struct exec *exec);
bool builtin_copy_apart(struct exec *exec);
