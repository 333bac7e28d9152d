// Puts calls of the replay library into bitcode, so that a native run can show a finding that no
// sanitizer would. runtime/replay/inserted.h declares what is called.
#pragma once
#include "frontends/llvm/native/module.h"

#include <llvm-c/Core.h>
#include <llvm-c/Target.h>

void native_checks_insert(LLVMModuleRef module, const struct native_module_options *options);

// The rest is shared by the files that do the inserting.

struct inserter {
  LLVMModuleRef module;
  LLVMContextRef context;
  LLVMTargetDataRef layout;
  LLVMTypeRef word; // an integer as wide as a pointer
  LLVMBuilderRef builder;
  LLVMValueRef instruction; // the one that is being checked
  finding_set kinds;        // those that are looked for at its line
};

static inline bool inserter_wants(const struct inserter *inserter, enum finding_kind kind) {
  return finding_set_has(inserter->kinds, kind);
}

// Makes what is built next come before the instruction, or after it, on the same line.
void inserter_move(struct inserter *inserter, bool after);
// Calls a function of the replay library that returns nothing.
void inserter_call(struct inserter *inserter, const char *name, LLVMValueRef *arguments,
                   unsigned count);
// Reports the message, with the stack, if the condition holds and the kind is looked for.
void inserter_report_if(struct inserter *inserter, enum finding_kind kind, LLVMValueRef condition,
                        const char *message);
// The name of the function that the instruction calls directly, or "".
const char *inserter_callee(const struct inserter *inserter);

void insert_arithmetic_checks(struct inserter *inserter);
void insert_pointer_checks(struct inserter *inserter);
void insert_call_checks(struct inserter *inserter);
void insert_call_probe(struct inserter *inserter);
void insert_difference_probe(struct inserter *inserter);
void insert_scopes(struct inserter *inserter, LLVMValueRef function);
