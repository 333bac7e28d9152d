// The user's modules as bitcode, from before Tine has added a driver or run any pass.
#pragma once
#include "base/wire.h"
#include "frontends/llvm/input/pieces.h"

// The modules are those of the chosen pieces.
void module_copy_put(const struct pieces *pieces, const module_vector *modules, byte_vector *out);
// Reads the modules of one call of module_copy_put.
bool module_copy_get(LLVMContextRef context, struct wire *copy, module_vector *modules,
                     struct error *error);
