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

// In LLVM 22 an instruction that is moved leaves its records behind, so these two carry them.
struct debug_record {
  LLVMValueRef place;
  LLVMMetadataRef variable, expression, location;
};
typedef VECTOR(struct debug_record) debug_records;

debug_records debug_records_take(LLVMValueRef instruction);
// Frees the vector.
void debug_records_put(debug_records *records, LLVMValueRef instruction);
