// Fills in a program's struct firmware, from its target and the options.
#pragma once
#include "frontends/llvm/unit.h"

// Before the runtime is linked, and again once functions can be named.
bool firmware_link(struct unit *unit, struct error *error);
void firmware_describe(struct unit *unit);
