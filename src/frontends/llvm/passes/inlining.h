// Chooses calls that can be inlined without adding or hiding a finding or a branch.
#pragma once
#include "frontends/llvm/passes/pipeline.h"

#include <llvm-c/Types.h>

// Marks the calls for LLVM's pass always-inline.
void inlining_choose(LLVMModuleRef module, enum safe_inlining which);
// Whether the instruction is a variable or signed arithmetic of a chosen function, in it or in a
// copy of it. Such arithmetic has lost its flag nsw.
bool inlining_owns(LLVMValueRef instruction);
