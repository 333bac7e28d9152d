#include "frontends/llvm/task.h"

#include "base/text.h"

#include <llvm-c/Core.h>
#include <llvm-c/DebugInfo.h>
#include <string.h>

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

static const char atomic_prefix[] = "__VERIFIER_atomic_";

// The runtime's __tine_atomic_begin or __tine_atomic_end.
static LLVMValueRef section_function(LLVMModuleRef module, const char *edge) {
  char *name = xformat("__tine_atomic_%s", edge);
  LLVMValueRef function = module_declare(
      module, name,
      LLVMFunctionType(LLVMVoidTypeInContext(LLVMGetModuleContext(module)), NULL, 0, false));
  free(name);
  return function;
}

static void call_before(LLVMValueRef function, LLVMValueRef instruction, const char *edge) {
  LLVMModuleRef module = LLVMGetGlobalParent(function);
  LLVMContextRef context = LLVMGetModuleContext(module);
  LLVMValueRef callee = section_function(module, edge);
  LLVMMetadataRef scope = LLVMGetSubprogram(function),
                  location = LLVMInstructionGetDebugLoc(instruction);
  if (!location && scope)
    location =
        LLVMDIBuilderCreateDebugLocation(context, LLVMDISubprogramGetLine(scope), 0, scope, NULL);
  LLVMBuilderRef builder = LLVMCreateBuilderInContext(context);
  LLVMPositionBuilderBefore(builder, instruction);
  LLVMSetCurrentDebugLocation2(builder, location);
  LLVMBuildCall2(builder, LLVMGlobalGetValueType(callee), callee, NULL, 0, "");
  LLVMDisposeBuilder(builder);
}

static void make_body_atomic(LLVMValueRef function) {
  module_read_body(function);
  LLVMValueRef first = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function));
  while (LLVMIsAAllocaInst(first))
    first = LLVMGetNextInstruction(first);
  call_before(function, first, "begin");
  for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
       block = LLVMGetNextBasicBlock(block))
    if (LLVMIsAReturnInst(LLVMGetBasicBlockTerminator(block)))
      call_before(function, LLVMGetBasicBlockTerminator(block), "end");
}

// No other thread runs during a function whose name has the prefix, or between the two calls,
// whatever the task defines those to do.
static void mark_atomic_sections(LLVMModuleRef module) {
  size_t length;
  for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
       function = LLVMGetNextFunction(function)) {
    const char *name = LLVMGetValueName2(function, &length);
    if (!text_starts_with(name, atomic_prefix))
      continue;
    const char *rest = name + strlen(atomic_prefix);
    if (strcmp(rest, "begin") == 0 || strcmp(rest, "end") == 0)
      LLVMReplaceAllUsesWith(function, section_function(module, rest));
    else if (!LLVMIsDeclaration(function))
      make_body_atomic(function);
  }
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
    mark_atomic_sections(*module);
    if (task.aborts_quietly)
      module_redirect(*module, "abort", "__tine_task_abort");
    if (task.has_property)
      module_redirect(*module, "__assert_fail", "__tine_task_assert_fail");
  }
  return task;
}
