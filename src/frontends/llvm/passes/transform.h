// Runs a pipeline of passes on the user's code as one module, and writes that out.
#pragma once
#include "frontends/llvm/front.h"
#include "frontends/llvm/input/module.h"

// Leaves the modules alone unless the options ask for passes or for the code. Otherwise it replaces
// them with one. `runtime` is the path of the archive that the program will be bound to.
bool transform_modules(module_vector *modules, const struct front_options *options,
                       const char *runtime, struct error *error);
