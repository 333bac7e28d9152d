// What keeps runs from seeds affordable: which forks are worth making.
//
// A path's route is a hash of its symbolic branches. Each seed starts a tree of its own, and a side
// whose route some state has already taken is left to that state.
#pragma once
#include "features/table.h"

// False if a state from another seed has ended the same way.
bool concolic_is_new_ending(struct exec *exec, const struct state *state);
