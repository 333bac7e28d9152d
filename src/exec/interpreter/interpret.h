#pragma once
#include "exec/executor.h"

// Runs the state until its budget is spent, it has ended, or it must stop. Returns false if it has
// stopped at a jump, and true if it has stopped for something that it left to `step` or a feature.
bool interpret(struct exec *exec, bool stops_after_step);
