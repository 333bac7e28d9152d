// Lazy expansion; see lazy.c.
#pragma once
#include "features/table.h"

// Whether the path has called a function that is expanded lazily.
bool lazy_has_call(const struct exec *exec, const struct state *state);
