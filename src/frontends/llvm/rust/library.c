#include "frontends/llvm/rust/library.h"

#include "base/system/file.h"
#include "frontends/llvm/compiler/flags.h"
#include "frontends/llvm/debug/demangle.h"
#include "frontends/llvm/input/marked_section.h"
#include "frontends/llvm/passes/opt.h"
#include "frontends/llvm/rust/toolchain.h"

#include <llvm-c/Core.h>
#include <llvm-c/DebugInfo.h>
#include <stdio.h>

// The engine has the compiler's own helpers.
static bool is_wanted(const char *member) { return !FLAG_IS(member, "compiler_builtins*"); }

// Backtraces are empty, so the crates that read debug information are needed only for the generics
// of others that they hold.
static void hide_if_for_backtraces(LLVMValueRef global) {
  char *name = demangle(LLVMGetValueName2(global, &(size_t){0}));
  if (!LLVMIsDeclaration(global) &&
      FLAG_IS(name, "*addr2line::*", "*gimli::*", "*object::*", "*miniz_oxide::*", "*adler2::*",
              "*rustc_demangle::*")) {
    LLVMSetVisibility(global, LLVMDefaultVisibility);
    LLVMSetLinkage(global, LLVMInternalLinkage);
  }
  free(name);
}

static void start_empty_body(LLVMBuilderRef builder, LLVMValueRef function) {
  LLVMModuleRef module = LLVMGetGlobalParent(function);
  LLVMValueRef fresh = LLVMAddFunction(module, "", LLVMGlobalGetValueType(function));
  char *name = xstrdup(LLVMGetValueName2(function, &(size_t){0}));
  LLVMSetLinkage(fresh, LLVMGetLinkage(function));
  LLVMSetFunctionCallConv(fresh, LLVMGetFunctionCallConv(function));
  LLVMReplaceAllUsesWith(function, fresh);
  LLVMDeleteFunction(function);
  LLVMSetValueName2(fresh, name, strlen(name));
  LLVMPositionBuilderAtEnd(builder,
                           LLVMAppendBasicBlockInContext(LLVMGetModuleContext(module), fresh, ""));
  free(name);
}

static void forward(LLVMBuilderRef builder, LLVMValueRef function, const char *to) {
  enum { MOST_PARAMETERS = 4 };
  LLVMTypeRef type = LLVMGlobalGetValueType(function);
  LLVMValueRef callee = module_declare(LLVMGetGlobalParent(function), to, type);
  LLVMValueRef parameters[MOST_PARAMETERS];
  if (LLVMCountParams(function) > MOST_PARAMETERS)
    return;
  start_empty_body(builder, function);
  LLVMGetParams(LLVMGetBasicBlockParent(LLVMGetInsertBlock(builder)), parameters);
  LLVMValueRef result =
      LLVMBuildCall2(builder, type, callee, parameters, LLVMCountParamTypes(type), "");
  if (LLVMGetTypeKind(LLVMTypeOf(result)) == LLVMVoidTypeKind)
    LLVMBuildRetVoid(builder);
  else
    LLVMBuildRet(builder, result);
}

static void announce_panic(LLVMBuilderRef builder, LLVMValueRef function) {
  LLVMModuleRef module = LLVMGetGlobalParent(function);
  LLVMTypeRef type =
      LLVMFunctionType(LLVMVoidTypeInContext(LLVMGetModuleContext(module)), NULL, 0, false);
  LLVMValueRef first = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function));
  while (LLVMIsAAllocaInst(first))
    first = LLVMGetNextInstruction(first);
  LLVMPositionBuilderBefore(builder, first);
  LLVMBuildCall2(builder, type, module_declare(module, "__tine_rust_panic_begins", type), NULL, 0,
                 "");
}

static void return_zero(LLVMBuilderRef builder, LLVMValueRef function) {
  LLVMTypeRef result = LLVMGetReturnType(LLVMGlobalGetValueType(function));
  start_empty_body(builder, function);
  if (LLVMGetTypeKind(result) == LLVMVoidTypeKind)
    LLVMBuildRetVoid(builder);
  else
    LLVMBuildRet(builder, LLVMConstNull(result));
}

// A lock looks at its word a hundred times before it sleeps. Only the first look need be a point at
// which another thread may run.
static void calm_spinning(LLVMValueRef pause) {
  for (LLVMUseRef use = pause ? LLVMGetFirstUse(pause) : NULL; use; use = LLVMGetNextUse(use))
    for (LLVMValueRef at = LLVMGetUser(use); at; at = LLVMGetNextInstruction(at))
      if (LLVMIsALoadInst(at))
        LLVMSetOrdering(at, LLVMAtomicOrderingNotAtomic);
}

// rustc writes the allocator's functions only when it links. runtime/rust has what replaces them.
static void adapt_function(LLVMBuilderRef builder, LLVMValueRef function) {
  static const char *const replaced[][2] = {{"*__rust_alloc", "__tine_rust_alloc"},
                                            {"*__rust_alloc_zeroed", "__tine_rust_alloc_zeroed"},
                                            {"*__rust_dealloc", "__tine_rust_dealloc"},
                                            {"*__rust_realloc", "__tine_rust_realloc"}};
  const char *name = LLVMGetValueName2(function, &(size_t){0});
  for (size_t i = 0; i < COUNT_OF(replaced); i++)
    if (FLAG_IS(name, replaced[i][0])) {
      forward(builder, function, replaced[i][1]);
      return;
    }
  if (FLAG_IS(name, "*__rust_no_alloc_shim_is_unstable*", "*__rust_alloc_error_handler_should*")) {
    return_zero(builder, function);
  } else if (FLAG_IS(name, "*rust_begin_unwind") && !LLVMIsDeclaration(function)) {
    announce_panic(builder, function);
  } else if (FLAG_IS(name, "*12backtrace_rs9symbolize5gimli*") && !LLVMIsDeclaration(function)) {
    start_empty_body(builder, function);
    LLVMBuildUnreachable(builder);
  }
}

static void adapt(LLVMModuleRef module) {
  LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
  for (LLVMValueRef at = LLVMGetLastFunction(module), next; at; at = next) {
    next = LLVMGetPreviousFunction(at);
    adapt_function(builder, at);
  }
  LLVMDisposeBuilder(builder);
  calm_spinning(LLVMGetNamedFunction(module, "llvm.x86.sse2.pause"));
  MODULE_EACH (global, module)
    hide_if_for_backtraces(global);
  // A weak reference would stay null unless something else linked the function.
  MODULE_EACH (global, module)
    if (FLAG_IS(LLVMGetValueName2(global, &(size_t){0}), "getrandom", "__cxa_thread_atexit_impl",
                "statx", "gettid"))
      LLVMSetLinkage(global, LLVMExternalLinkage);
  module_redirect(module, "getrandom", "__tine_hash_seeds"); // it needs no other random bytes
  module_redirect(module, "dlsym", "__tine_rust_dlsym");
  module_redirect(module, "poll", "__tine_rust_poll");
  module_redirect(module, "sigaction", "__tine_rust_sigaction");
  module_redirect(module, "pthread_getattr_np", "__tine_rust_pthread_getattr_np");
}

static LLVMModuleRef link_library(LLVMContextRef context, const char *path, struct error *error) {
  byte_vector archive = {0};
  span_vector found = {0};
  module_vector modules = {0};
  bool ok = file_read(path, &archive, error) &&
            ((rust_find_bitcode((struct span){archive.at, archive.count}, is_wanted, &found) &&
              found.count > 2) ||
             fail(error, "this toolchain's standard library has no bitcode"));
  for (size_t i = 0; ok && i < found.count; i++) {
    LLVMModuleRef module = module_parse(context, "Rust's standard library", found.at[i], error);
    ok = module;
    if (ok) {
      LLVMStripModuleDebugInfo(module);
      VECTOR_PUSH(modules, module);
    }
  }
  LLVMModuleRef whole = ok ? module_link(&modules, "Rust's standard library", error) : NULL;
  VECTOR_FREE(modules);
  VECTOR_FREE(found);
  VECTOR_FREE(archive);
  return whole;
}

static bool write_archive(const char *folder, const byte_vector *bitcode,
                          const struct front_options *options, struct error *error) {
  char *member = file_join(folder, "std.bc"), *tool = file_beside(options->compiler, "llvm-ar");
  struct words line = {0};
  WORDS_ADD(&line, tool, "qcsD", "--format=gnu", RUST_LIBRARY, "std.bc");
  bool ok = file_write(member, bitcode->at, bitcode->count, error) &&
            toolchain_run(&line, folder, NULL, options, NULL, error);
  remove(member);
  words_free(&line);
  free(tool);
  free(member);
  return ok;
}

static bool finish_harness(const char *folder, const struct front_options *options,
                           struct error *error) {
  char *path = file_join(folder, RUST_HARNESS);
  struct compiled compiled = {.has_templates = true};
  bool ok = file_read(path, &compiled.bitcode, error) &&
            compiled_finish(&compiled, path, options, error) &&
            file_write(path, compiled.bitcode.at, compiled.bitcode.count, error);
  VECTOR_FREE(compiled.bitcode);
  free(path);
  return ok;
}

bool rust_library_make(const char *folder, const struct front_options *options,
                       struct error *error) {
  LLVMContextRef context = LLVMContextCreate();
  module_catch_errors(context, error);
  char *native = file_join(folder, RUST_NATIVE_LIBRARY);
  LLVMModuleRef whole = link_library(context, native, error);
  byte_vector bitcode = {0};
  if (whole)
    adapt(whole);
  bool ok = whole && opt_run(whole, "globaldce", options, &bitcode, error) &&
            write_archive(folder, &bitcode, options, error) &&
            finish_harness(folder, options, error);
  VECTOR_FREE(bitcode);
  free(native);
  LLVMContextDispose(context);
  return ok;
}
