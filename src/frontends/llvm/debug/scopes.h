// Finds the scope of a local that is in memory.
//
// clang marks most scopes. It marks none for a compound literal, for a variable that a jump can
// pass, or in plain -O0 bitcode; those come from the scopes of the debug information.
#pragma once
#include "frontends/llvm/unit.h"

// The one start of its scope; NULL if it has none, and the alloca itself if it has several.
LLVMValueRef scope_marked_start(LLVMValueRef alloca);
// The block of a variable or a compound literal that clang has not marked, or NULL.
// `variables` is from debug_find_variables.
LLVMMetadataRef scope_unmarked(struct unit *unit, const struct map *variables, LLVMValueRef alloca);
// Whether the instruction makes a local of that scope alive, or dead.
enum placing scope_placing(struct unit *unit, LLVMValueRef at, LLVMMetadataRef scope);
// The same of the first that does either, from `at` on in the direction of `next`.
enum placing scope_nearest_placing(struct unit *unit, LLVMValueRef at,
                                   LLVMValueRef (*next)(LLVMValueRef), LLVMMetadataRef scope);
