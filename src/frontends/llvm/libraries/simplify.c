#include "frontends/llvm/libraries/simplify.h"

#include "frontends/llvm/compiler/flags.h"
#include "frontends/llvm/libraries/standard.h"
#include "frontends/llvm/passes/opt.h"
#include "frontends/llvm/rust/locals.h"
#include "frontends/llvm/rust/values.h"

#include <llvm-c/Core.h>

// No pass here looks from one function into another but by inlining it, so none drops a call or an
// access that the user's code makes.
static const char passes[] =
    "coro-early,cgscc(devirt<1>(inline,function(sroa,early-cse,simplifycfg,instsimplify,"
    "jump-threading,sroa,simplifycfg)),coro-split),coro-cleanup";

static void set_attribute(LLVMValueRef function, const char *name, bool is_set) {
  unsigned kind = attribute_named(name);
  if (is_set)
    LLVMAddAttributeAtIndex(
        function, LLVMAttributeFunctionIndex,
        LLVMCreateEnumAttribute(LLVMGetTypeContext(LLVMTypeOf(function)), kind, 0));
  else
    LLVMRemoveEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, kind);
}

// Rust's channels count their turns as they wait, so that no turn would look like the last.
static void drop_backoff(LLVMValueRef function) {
  if (!FLAG_IS(LLVMGetValueName2(function, &(size_t){0}), "_R*4mpmc5utils*7Backoff10spin_*"))
    return;
  for (LLVMUseRef use = LLVMGetFirstUse(function), next; use; use = next) {
    next = LLVMGetNextUse(use);
    if (LLVMIsACallInst(LLVMGetUser(use)))
      LLVMInstructionEraseFromParent(LLVMGetUser(use));
  }
}

bool library_simplify(LLVMModuleRef module, const char *name, const struct front_options *options,
                      byte_vector *bitcode, struct error *error) {
  module_read_bodies(module);
  bool is_rust = module_is_rust(module);
  if (is_rust)
    rust_check_values(module);
  for (LLVMValueRef at = LLVMGetFirstFunction(module); at; at = LLVMGetNextFunction(at)) {
    drop_backoff(at);
    if (LLVMIsDeclaration(at))
      continue;
    bool is_users = !function_is_standard(at);
    if (is_users && is_rust)
      rust_split_locals(at);
    set_attribute(at, "optnone", is_users);
    set_attribute(at, "noinline", is_users);
    set_attribute(at, "alwaysinline", false);
    set_attribute(at, "optsize", false);
    set_attribute(at, "minsize", false);
  }
  struct error cause;
  // A driver may call what nothing else does.
  char *all = xformat("%s%s", passes, options->driver ? "" : ",globaldce");
  bool has_run = opt_run(module, all, options, bitcode, &cause);
  free(all);
  LLVMDisposeModule(module);
  return has_run || fail(error, "LLVM cannot prepare %s: %s", name, cause.message);
}
