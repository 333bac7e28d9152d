// The checks that a front end states as instructions of their own.
#pragma once
#include "exec/executor.h"

bool run_check(struct exec *exec);
// When the program exits.
void report_stray_pointers(struct exec *exec);
// A fault that only an unset value brings about is not the operation's.
term_t if_set(struct exec *exec, term_t condition, struct value value);
// Once nobody wants to hear of the running instruction again, it loses its FLAG_CHECKED.
bool check_is_wanted(struct exec *exec, enum finding_kind kind);
