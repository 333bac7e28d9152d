// KLEE's flags that mean nothing to Tine.
#pragma once
#include <stdbool.h>

// Why the flag is ignored, or NULL if it is not one of these.
const char *idle_flag_reason(const char *name, bool *takes_value);
