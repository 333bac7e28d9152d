// The stage that solves a query as arithmetic on integers.
#pragma once
#include "solver/context.h"

// It has two rows in the chain: a short try, and a long one.
enum answer integers_solve_briefly(struct solver *solver);
enum answer integers_solve(struct solver *solver);
void integers_free(struct solver *solver);
