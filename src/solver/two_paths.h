// What merging and pruning need of two paths.
#pragma once
#include "solver/solver.h"

// Replaces `*path` with one that has the model of `other`, which must satisfy it.
void path_adopt_model(struct solver *solver, struct path **path, const struct path *other);

// Whether it is plain that the terms can have on `other` any values that they can have on `path`.
bool path_is_narrower(struct solver *solver, const struct path *path, const struct path *other,
                      const u32_vector *terms);
