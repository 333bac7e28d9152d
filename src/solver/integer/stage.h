// The stage that solves a query as arithmetic on integers.
#pragma once
#include "solver/context.h"

// It has three rows in the chain. The first goes before local search, but only
// while it answers what that cannot. The second makes a short try, and the last a long one.
enum answer integers_solve_first(struct solver *solver);
enum answer integers_solve_briefly(struct solver *solver);
enum answer integers_solve(struct solver *solver);
void integers_free(struct solver *solver);
