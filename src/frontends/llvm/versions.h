// What differs between the versions of LLVM that Tine is built with.
#pragma once
#include <llvm-c/Core.h>
#include <llvm/Config/llvm-config.h>

// Operands of a type's debug information, which the C API has no getter for. A function's base is
// the list of its result and its parameters.
enum { TYPE_BASE = LLVM_VERSION_MAJOR >= 21 ? 5 : 3, TYPE_ELEMENTS = TYPE_BASE + 1 };

// `successor` counts from 1, since the first is the default.
static inline LLVMValueRef switch_case_value(LLVMValueRef instruction, unsigned successor) {
#if LLVM_VERSION_MAJOR >= 22
  return LLVMGetSwitchCaseValue(instruction, successor);
#else
  return LLVMGetOperand(instruction, 2 * successor);
#endif
}

// What a call of llvm.lifetime.start or llvm.lifetime.end is about. A size may come first.
static inline LLVMValueRef lifetime_subject(LLVMValueRef call) {
  return LLVMGetOperand(call, LLVMGetNumArgOperands(call) - 1);
}
