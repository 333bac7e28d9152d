// Without an optimiser, each use of a container or an iterator is a chain of tiny calls. So the
// standard library's functions in a module are inlined into one another and tidied. The user's own
// stay as they were written, with every check, apart from coroutines, which are split here.
#pragma once
#include "frontends/llvm/front.h"
#include "frontends/llvm/input/module.h"

// Consumes the module, and returns the new one's bitcode.
bool library_simplify(LLVMModuleRef module, const char *name, const struct front_options *options,
                      byte_vector *bitcode, struct error *error);
