// Tells the user when the program keeps an option from working; see features/combinations.c.
#pragma once
#include "features/table.h"

// The running path is the first on which the program is in this mode.
void obstacle_met(struct exec *exec, mode_set obstacle);
