// Adding a condition to a path: as a narrower domain, a narrower arc or a listed constraint, along
// with the facts that follow from it.
#pragma once
#include "solver/context.h"

// The path is not shared, and its model satisfies the condition. `simplified` is equal to the
// condition on the path as it was; that is the one that becomes a constraint.
void assume_condition(struct solver *solver, struct path *path, term_t condition,
                      term_t simplified);

// Notes the value that the path's constraints force on a condition. That changes nothing that the
// path means, so it may be shared.
void assume_implied(struct solver *solver, struct path *path, term_t condition, bool value);
