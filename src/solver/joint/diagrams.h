// The stage that answers with binary decision diagrams over the input bits.
#pragma once
#include "solver/context.h"

enum answer diagrams_solve(struct solver *solver);
// Drops all that the stage has built, which it must before terms are reclaimed.
void diagrams_free(struct solver *solver);
