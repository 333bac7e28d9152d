// What C says of an operation and LLVM's IR does not: that a shift is signed, that an offset is
// unsigned, and that clang has computed an undefined result from constants.
//
// Only UBSan's checks show these. So C is compiled with some of them, and each is then replaced by
// a mark in metadata, which leaves the code that a plain compilation gives.
#pragma once
#include "ir/checks.h"

#include <llvm-c/Types.h>
#include <stdbool.h>

#define MARK_SIGNED "tine.signed"       // on a shl
#define MARK_ADDS "tine.adds"           // on a getelementptr whose index is unsigned
#define MARK_SUBTRACTS "tine.subtracts" // on one whose index is an unsigned number, negated

// Replaces the checks of `flags_marking` in a module, whose bodies it reads.
void source_marks_make(LLVMModuleRef module);
bool source_marks_are_in(LLVMValueRef function);
bool source_mark_is_on(LLVMValueRef instruction, const char *mark);
// Builds a call that stands for the check.
LLVMValueRef source_mark_add_check(LLVMBuilderRef builder, enum check check, LLVMValueRef holds);
// The check that such a call stands for, whose first operand must hold; or CHECK_COUNT.
enum check source_mark_check(LLVMValueRef call);
// The same for a call of one of UBSan's handlers that an optimiser has left.
enum check source_mark_handler(const char *name);
