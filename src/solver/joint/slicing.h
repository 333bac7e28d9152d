// The stage that tries the values of the input bits on a circuit, with vector instructions.
#pragma once
#include "solver/context.h"

enum answer slicing_solve(struct solver *solver);
// Drops all that the stage has built, which it must before terms are reclaimed.
void slicing_free(struct solver *solver);
