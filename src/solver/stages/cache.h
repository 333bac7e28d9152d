// What costly queries came to: models, unsatisfiable cores, and giving up. A model is only ever a
// proposal, and a core is compared with the query in full, so nothing rests on a hash.
#pragma once
#include "solver/context.h"

struct cache *cache_new(void);
void cache_free(struct cache *cache);
// Must be called when terms or domains are reclaimed.
void cache_clear(struct cache *cache);

// Stages: infeasible if the query includes a known core; the model that the same query had before;
// and a model that the same goal had under other constraints.
enum answer cache_find_core(struct solver *solver);
enum answer cache_find_model(struct solver *solver);
enum answer cache_try_models(struct solver *solver);

// Keeps the query's core, or its model as it is in `path`.
void cache_keep_core(struct solver *solver);
void cache_keep_model(struct solver *solver, const struct path *path);

// Whether the back ends have given up on the same query, at the same effort or more.
bool cache_gave_up(struct solver *solver);
void cache_keep_giving_up(struct solver *solver);
