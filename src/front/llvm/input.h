// Reads the user's files into one LLVM module.
#pragma once
#include "front/front.h"

#include <llvm-c/Types.h>

// Compiles what is source, checks each module and links them. NULL on bad input.
LLVMModuleRef input_load(LLVMContextRef context, const struct front_options *options,
                         struct error *error);
