#include "front/llvm/task.h"

#include "base/text.h"

#include <llvm-c/Core.h>

static bool needs_verifier(LLVMModuleRef module) {
  size_t length;
  for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
       function = LLVMGetNextFunction(function))
    if (LLVMIsDeclaration(function) &&
        text_starts_with(LLVMGetValueName2(function, &length), "__VERIFIER_"))
      return true;
  return false;
}

// The call is the error, whatever the body does.
static void replace_error_function(LLVMModuleRef module, LLVMValueRef function) {
  LLVMReplaceAllUsesWith(
      function, LLVMAddFunction(module, "__tine_reach_error", LLVMGlobalGetValueType(function)));
}

struct task_traits task_prepare(const module_vector *modules, enum task_policy policy) {
  struct task_traits task = {0};
  if (policy == TASK_NEVER)
    return task;
  task.is_task = task.aborts_quietly = task.has_property = policy == TASK_WITH_PROPERTY;
  VECTOR_EACH (module, *modules) {
    LLVMValueRef error_function = LLVMGetNamedFunction(*module, "reach_error");
    // A program with no such function may well mean abort() as its error.
    task.aborts_quietly |= error_function || LLVMGetNamedFunction(*module, "__VERIFIER_error");
    task.is_task |= task.aborts_quietly || needs_verifier(*module);
    if (!error_function)
      continue;
    task.names_reach_error |= LLVMGetLinkage(error_function) != LLVMInternalLinkage;
    replace_error_function(*module, error_function);
  }
  VECTOR_EACH (module, *modules) {
    if (task.aborts_quietly)
      module_redirect(*module, "abort", "__tine_task_abort");
    if (task.has_property)
      module_redirect(*module, "__assert_fail", "__tine_task_assert_fail");
  }
  return task;
}
