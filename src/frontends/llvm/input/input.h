// Reads the user's files into LLVM modules.
#pragma once
#include "frontends/llvm/front.h"
#include "frontends/llvm/input/module.h"

// Compiles what is source, and appends the one or more modules that make up the program, in the
// linker's order. No two have strong definitions of one name. False on bad input.
bool input_load(LLVMContextRef context, const struct front_options *options, module_vector *modules,
                struct error *error);
