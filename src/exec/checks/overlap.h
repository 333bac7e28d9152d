// Checks that the source and the destination of a copy do not overlap.
#pragma once
#include "exec/executor.h"

bool builtin_check_apart(struct exec *exec);
bool builtin_copy_apart(struct exec *exec);
