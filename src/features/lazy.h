// Lazy expansion; see lazy.c.
#pragma once
#include "features/table.h"

// Whether the path has called a function that is expanded lazily.
bool lazy_has_call(const struct exec *exec, const struct state *state);
// For what only a real path can do. If the running one is abstract, it ends, and a real one takes
// its place. Returns whether it goes on.
bool lazy_insist_on_real(struct exec *exec);
