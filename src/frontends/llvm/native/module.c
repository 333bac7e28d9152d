// Joins the program's modules, and undoes what its own build assumed of the optimiser and the
// linker.
#include "frontends/llvm/native/module.h"

#include "base/system/file.h"
#include "base/text.h"
#include "driver/tables.h"
#include "frontends/llvm/compiler/flags.h"
#include "frontends/llvm/driver/code.h"
#include "frontends/llvm/driver/load.h"
#include "frontends/llvm/input/input.h"
#include "frontends/llvm/libraries/standard.h"
#include "frontends/llvm/lower/builder.h"
#include "frontends/llvm/native/checks.h"
#include "frontends/llvm/rust/toolchain.h"

#include <llvm-c/BitWriter.h>
#include <string.h>

enum { ASYNCHRONOUS_UNWIND_TABLE = 2 };

static void add_attribute(LLVMValueRef function, const char *name, uint64_t value) {
  LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(function));
  LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                          LLVMCreateEnumAttribute(context, attribute_named(name), value));
}

// A report needs its whole stack, which a build for size does not keep. Stack probes make a frame
// that is too large overflow even if nothing touches it.
static void prepare_definition(LLVMValueRef function, const char *attribute) {
  LLVMAddTargetDependentFunctionAttr(function, "frame-pointer", "all");
  LLVMAddTargetDependentFunctionAttr(function, "disable-tail-calls", "true");
  LLVMAddTargetDependentFunctionAttr(function, "probe-stack", "inline-asm");
  add_attribute(function, "uwtable", ASYNCHRONOUS_UNWIND_TABLE);
  // Nothing will inline a definition that is only inline, and the program may have no other.
  if (LLVMGetLinkage(function) == LLVMAvailableExternallyLinkage &&
      !driver_is_from_system_header(function))
    LLVMSetLinkage(function, LLVMInternalLinkage);
  if (attribute && !text_starts_with(LLVMGetValueName2(function, &(size_t){0}), DRIVER_PREFIX))
    add_attribute(function, attribute, 0);
}

// Code that was compiled for one sanitizer calls its runtime, which this build may not have.
static void define_sanitizer_call(LLVMValueRef function) {
  const char *name = LLVMGetValueName2(function, &(size_t){0});
  if (LLVMGetLinkage(function) != LLVMExternalLinkage ||
      !FLAG_IS(name, "__[almt]san_*", "__ubsan_*", "__sanitizer_*"))
    return;
  LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(function));
  LLVMTypeRef result = LLVMGetReturnType(LLVMGlobalGetValueType(function));
  LLVMBuilderRef builder = LLVMCreateBuilderInContext(context);
  LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlockInContext(context, function, ""));
  if (LLVMGetTypeKind(result) == LLVMVoidTypeKind)
    LLVMBuildRetVoid(builder);
  else
    LLVMBuildRet(builder, LLVMConstNull(result));
  LLVMDisposeBuilder(builder);
  LLVMGlobalClearMetadata(function);
  LLVMSetLinkage(function, LLVMWeakAnyLinkage);
}

static void prepare_global(LLVMValueRef global, const char *attribute) {
  LLVMLinkage linkage = LLVMGetLinkage(global);
  if (LLVMIsDeclaration(global)) {
    // Dead code may name what nothing defines, which the linker never allows of a hidden symbol.
    LLVMSetVisibility(global, LLVMDefaultVisibility);
    if (LLVMIsAFunction(global))
      define_sanitizer_call(global);
  } else if (LLVMIsAFunction(global)) {
    prepare_definition(global, attribute);
  } else if (linkage == LLVMCommonLinkage || linkage == LLVMWeakAnyLinkage) {
    // AddressSanitizer guards no variable that another file could replace.
    LLVMSetLinkage(global, LLVMExternalLinkage);
  }
}

// AddressSanitizer guards no thread-local variable. A program with one thread needs none.
static void drop_thread_locals(LLVMModuleRef module) {
  if (module_language(module) != SOURCE_C || LLVMGetNamedFunction(module, "pthread_create") ||
      LLVMGetNamedFunction(module, "thrd_create"))
    return;
  for (LLVMValueRef at = LLVMGetFirstGlobal(module); at; at = LLVMGetNextGlobal(at)) {
    if (!LLVMIsThreadLocal(at) || LLVMIsDeclaration(at))
      continue;
    LLVMSetThreadLocal(at, false);
    for (LLVMUseRef use = LLVMGetFirstUse(at), next; use; use = next) {
      next = LLVMGetNextUse(use);
      LLVMValueRef user = LLVMGetUser(use);
      if (calls_named(user, "llvm.threadlocal.address")) {
        LLVMReplaceAllUsesWith(user, at);
        LLVMInstructionEraseFromParent(user);
      }
    }
  }
}

// A linker knows a function of machine code only by its name, which the wrapper has.
static bool link_to_machine_code(const module_vector *modules, const struct driver *driver,
                                 struct error *error) {
  if (!driver || !driver->machine_callee)
    return true;
  const char *name = driver->options->function;
  if (!driver->is_exported)
    return fail(error,
                "replay can call a function of machine code only if a shared library exports it, "
                "and none exports %s",
                name);
  VECTOR_EACH (module, *modules) {
    LLVMValueRef callee = LLVMGetNamedFunction(*module, driver->machine_callee);
    if (!callee)
      continue;
    LLVMSetValueName2(LLVMGetNamedFunction(*module, name), "wrapper.", strlen("wrapper."));
    LLVMSetValueName2(callee, name, strlen(name));
  }
  return true;
}

bool native_module_write(const struct front_options *options,
                         const struct native_module_options *native, const char *path,
                         struct native_needs *needs, struct error *error) {
  LLVMContextRef context = LLVMContextCreate();
  module_vector modules = {0};
  bool is_loaded =
      (options->driver ? driver_load : input_load)(context, options, &modules, error) &&
      link_to_machine_code(&modules, options->driver, error);
  needs->has_cxx = modules_have_language(&modules, SOURCE_CXX);
  if (is_loaded && modules_have_language(&modules, SOURCE_RUST)) {
    char *toolchain = toolchain_prepare(options, error);
    needs->rust_library = toolchain ? file_join(toolchain, RUST_NATIVE_LIBRARY) : NULL;
    is_loaded = toolchain;
    free(toolchain);
  }
  LLVMModuleRef whole = is_loaded ? module_link(&modules, "the program", error) : NULL;
  if (whole) {
    native_checks_insert(whole, native);
    if (native->inserted == INSERT_PROBES)
      drop_thread_locals(whole);
    MODULE_EACH (global, whole)
      prepare_global(global, native->attribute);
  }
  bool written =
      whole && (LLVMWriteBitcodeToFile(whole, path) == 0 || fail(error, "cannot write %s", path));
  VECTOR_FREE(modules);
  LLVMContextDispose(context);
  return written;
}
