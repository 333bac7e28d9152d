// The stages that look at a goal together with the path's constraints, in order of cost.
#pragma once
#include "solver/context.h"

// Can a goal that the path's model does not satisfy hold on the path? If so, `*solved` receives a
// copy of the path whose model satisfies it. The goal is not added.
enum answer chain_solve(struct solver *solver, const struct path *path, term_t goal,
                        enum effort effort, struct path **solved);
// Drops the diagrams and circuits that stages share between questions. False if there were none.
bool chain_forget(struct solver *solver);
