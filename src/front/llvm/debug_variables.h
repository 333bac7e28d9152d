// The local variables that a function's debug information mentions.
#pragma once
#include "base/vector.h"

#include <llvm-c/Core.h>

struct debug_variable {
  LLVMMetadataRef variable;
  LLVMValueRef alloca; // that holds it, or NULL
};
typedef VECTOR(struct debug_variable) debug_variable_vector;

// One for each mention, in order. The caller frees the vector.
debug_variable_vector debug_variables(LLVMValueRef function);
