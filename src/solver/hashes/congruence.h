// The stage that takes hard functions, such as the products in a hash, as unknown functions.
#pragma once
#include "solver/context.h"

enum answer congruence_solve(struct solver *solver);
// Drops all that the stage has built, which it must before terms are reclaimed.
void congruence_free(struct solver *solver);
