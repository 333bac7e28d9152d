// The facts stage: what a term is worth under a path's facts and domains, without any search. It
// looks only so far into a term, so its cost is bounded.
#pragma once
#include "solver/context.h"

// A condition that is equal to this one wherever the path holds, and is a constant if the facts
// decide it. Parts that the path fixes, or that cannot matter, are gone, and so are their inputs.
term_t simplify_condition(struct solver *solver, const struct path *path, term_t condition);

// The term is at most 64 bits wide.
struct range simplify_range(struct solver *solver, const struct path *path, term_t term);

// TERM_TRUE or TERM_FALSE if the path has a fact about this very condition; else the condition.
term_t simplify_by_lookup(const struct solver *solver, const struct path *path, term_t condition);
