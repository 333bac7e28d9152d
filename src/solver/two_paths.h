// What merging and pruning need of two paths.
#pragma once
#include "solver/solver.h"

// Replaces `*path` with one that has the model of `other`, which must satisfy it.
void path_adopt_model(struct solver *solver, struct path **path, const struct path *other);

// Whether it is plain that the terms can have on `other` any values that they can have on `path`.
bool path_is_narrower(struct solver *solver, const struct path *path, const struct path *other,
                      const u32_vector *terms);

// Pairs of terms: each one of a path, and then its counterpart on the other.
// Whether it is plain that the second ones can have on `other` any values that the first ones can
// have on `path`. Two that differ must be the same but for which input bytes they read.
bool path_is_narrower_renamed(struct solver *solver, const struct path *path,
                              const struct path *other, const u32_vector *pairs);
