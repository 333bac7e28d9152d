// rustc makes every local an array of bytes, which the lowering would keep in memory.
#pragma once
#include <llvm-c/Types.h>

// Gives a scalar variable to each part of a local that is only loaded and stored, in bounds and in
// parts that do not overlap. LLVM's own pass would also delete the accesses that are bugs.
void rust_split_locals(LLVMValueRef function);
