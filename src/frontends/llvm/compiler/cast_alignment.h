// For `*(int *)((char *)array + n)`, clang asks only for the alignment that it can prove from the
// variable. C asks for that of an int.
#pragma once
#include <llvm-c/Types.h>

// Gives such accesses in an unoptimised module the alignment of their types.
void cast_alignment_restore(LLVMModuleRef module);
