// Machine code may load a little past an object on purpose, where that cannot cross a page, and
// then ignores what it got from there. These are for a load with one of the two flags for that.
#pragma once
#include "exec/executor.h"

// Forks on whether the running load leaves its object by no more than it may.
bool reads_ahead(struct exec *exec, struct value pointer);
bool load_ahead(struct exec *exec, struct value pointer, struct value *result);
