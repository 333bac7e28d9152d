#include "frontends/llvm/passes/transform.h"

#include "base/text.h"
#include "frontends/llvm/debug/demangle.h"
#include "frontends/llvm/input/archive.h"
#include "frontends/llvm/input/library_mark.h"
#include "frontends/llvm/passes/inlining.h"
#include "frontends/llvm/passes/opt.h"

#include <llvm-c/Core.h>
#include <string.h>

static bool looks_up_names(LLVMModuleRef module) {
  return LLVMGetNamedFunction(module, "dlopen") || LLVMGetNamedFunction(module, "dlsym") ||
         LLVMGetNamedFunction(module, "dladdr");
}

// In such a program each library must stay a module of its own, so passes leave them alone.
static module_vector take_libraries(module_vector *modules) {
  module_vector libraries = {0};
  size_t kept = 0;
  bool are_told_apart = false, has_program = false;
  VECTOR_EACH (module, *modules) {
    are_told_apart |= looks_up_names(*module) || library_mark_of(*module).kind == LIBRARY_PLUGIN;
    has_program |= library_mark_of(*module).kind == LIBRARY_PROGRAM;
  }
  VECTOR_EACH (module, *modules)
    if (are_told_apart &&
        library_mark_of(*module).kind > (has_program ? LIBRARY_PROGRAM : LIBRARY_LINKED))
      VECTOR_PUSH(libraries, *module);
    else
      modules->at[kept++] = *module;
  modules->count = kept;
  return libraries;
}

static bool is_entry(const struct front_options *options, const char *name) {
  VECTOR_EACH (handler, options->interrupts)
    if (front_handler_length(*handler) == strlen(name) && text_starts_with(*handler, name))
      return true;
  return strcmp(name, front_entry(options)) == 0;
}

// Tells interprocedural passes that they see every use of a name, unless the runtime may have one.
static void internalise(LLVMModuleRef module, const struct front_options *options,
                        const struct archive *runtime) {
  MODULE_EACH (global, module) {
    const char *name = LLVMGetValueName2(global, &(size_t){0});
    if (LLVMIsDeclaration(global) || LLVMGetLinkage(global) == LLVMPrivateLinkage ||
        is_entry(options, name) || text_starts_with(name, "llvm.") ||
        text_starts_with(name, "LLVMFuzzer") || name_is_mangled(name) ||
        archive_offers(runtime, name))
      continue;
    LLVMSetVisibility(global, LLVMDefaultVisibility);
    LLVMSetLinkage(global, LLVMInternalLinkage);
  }
}

// At -O0 clang tells passes to skip each function. What is still only an inline definition comes
// from glibc's headers, and the runtime's version is the one to run.
static void allow_passes(LLVMModuleRef module) {
  for (LLVMValueRef at = LLVMGetFirstFunction(module); at; at = LLVMGetNextFunction(at))
    if (LLVMGetLinkage(at) != LLVMAvailableExternallyLinkage) {
      LLVMRemoveEnumAttributeAtIndex(at, LLVMAttributeFunctionIndex, attribute_named("optnone"));
      LLVMRemoveEnumAttributeAtIndex(at, LLVMAttributeFunctionIndex, attribute_named("noinline"));
    }
}

static bool prepare(LLVMModuleRef module, const struct front_options *options, const char *runtime,
                    bool has_company, struct error *error) {
  struct archive archive;
  bool ok = archive_open(&archive, runtime, error);
  if (ok) {
    if (!has_company && !looks_up_names(module))
      internalise(module, options, &archive);
    inlining_choose(module, options->pipeline->inlining);
    if (options->pipeline->effect > PASS_KEEPS_FINDINGS)
      allow_passes(module);
  }
  archive_close(&archive);
  return ok;
}

// Consumes the module.
static LLVMModuleRef run_passes(LLVMModuleRef module, const struct front_options *options,
                                const char *runtime, bool has_company, struct error *error) {
  // What nothing reaches is never lowered, so passes need not spend time on it.
  char *passes = xformat("globaldce,%s", (const char *)options->pipeline->text.at);
  byte_vector bitcode = {0};
  struct error cause;
  LLVMModuleRef result = NULL;
  if (prepare(module, options, runtime, has_company, error) &&
      (opt_run(module, passes, options, &bitcode, &cause) ||
       fail(error, "LLVM cannot run --passes '%s': %s", (const char *)options->pipeline->given.at,
            cause.message)))
    result = module_parse(LLVMGetModuleContext(module), "the result of --passes",
                          (struct span){bitcode.at, bitcode.count}, error);
  VECTOR_FREE(bitcode);
  free(passes);
  LLVMDisposeModule(module);
  return result;
}

bool transform_modules(module_vector *modules, const struct front_options *options,
                       const char *runtime, struct error *error) {
  bool has_passes = options->pipeline->text.count;
  if (!has_passes && !options->dump)
    return true;
  module_vector libraries = take_libraries(modules);
  LLVMModuleRef whole = module_link(modules, "the program", error);
  if (whole && has_passes)
    whole = run_passes(whole, options, runtime, libraries.count, error);
  if (whole)
    VECTOR_PUSH(*modules, whole);
  VECTOR_EACH (library, libraries)
    VECTOR_PUSH(*modules, *library);
  VECTOR_FREE(libraries);
  return whole && (!options->dump || module_write(whole, options->dump, error));
}
