// rustc marks the lifetimes of locals only when it optimises, and its optimiser erases bugs.
#pragma once
#include <llvm-c/Types.h>

// Marks where each variable that is in memory starts and ends, from the debug information.
void rust_mark_scopes(LLVMValueRef function);
