// Passes run in LLVM's own program, opt. Linking them all into Tine would slow the start of every
// run; and this way a limit on time can stop them, and a pass that crashes is only an error.
#pragma once
#include "frontends/llvm/front.h"
#include "frontends/llvm/input/module.h"

// Gives the bitcode that the passes make of the module, which is left as it is.
bool opt_run(LLVMModuleRef module, const char *passes, const struct front_options *options,
             byte_vector *bitcode, struct error *error);
