// Loads two versions as one program, whose driver runs both and compares them.
#pragma once
#include "frontends/llvm/front.h"
#include "frontends/llvm/input/module.h"

// As driver_load. The first two inputs are the versions, and each of them gets all the others.
bool diff_load(LLVMContextRef context, const struct front_options *options, module_vector *modules,
               struct error *error);
// The length of a name without what that has added to it.
size_t diff_own_length(const char *name);
