// The user's modules as bitcode, from before Tine has added a driver or run any pass.
#pragma once
#include "base/wire.h"
#include "frontends/llvm/input/module.h"

void module_copy_put(const module_vector *modules, byte_vector *out);
// Reads the modules of one call of module_copy_put.
bool module_copy_get(LLVMContextRef context, struct wire *copy, module_vector *modules,
                     struct error *error);
