// The interpreter's fast path.
#pragma once
#include "exec/executor.h"

// Runs the state until it ends or the budget is spent.
void interpret(struct exec *exec);
