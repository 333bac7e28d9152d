// How large a problem is, before any solver is troubled with it.
#pragma once
#include "solver/backend/backend.h"

// Roughly the number of gates in its circuit.
uint64_t problem_size(const struct terms *terms, struct problem problem);
