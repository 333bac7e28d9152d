// What the parser of options needs to know of `tine invariants`.
#pragma once
#include <stdbool.h>

// Whether it has this option of `tine run`.
bool invariants_takes(const char *option);
