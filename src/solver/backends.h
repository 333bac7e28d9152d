// The last stage: the query as a list of conditions, put to the general solvers in turn.
#pragma once
#include "solver/context.h"

struct backends *backends_new(const struct solver *solver);
void backends_free(struct backends *backends);
// Just before terms are swept.
void backends_purge(struct backends *backends);
void backends_shrink(struct backends *backends);

// Starts the time limit, which all the askings about one goal share.
void backends_start_query(struct solver *solver);
// Bytes whose constraints are not all in the query are held at their values in the model. If that
// is why there is no solution, the answer is unknown and `*needs_widening` is set.
enum answer backends_ask(struct solver *solver, bool *needs_widening);
