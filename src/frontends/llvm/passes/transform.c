// The passes run in LLVM's own program, opt. Linking them all into Tine would slow the start of
// every run; and this way a limit on time can stop them, and a pass that crashes is only an error.
#include "frontends/llvm/passes/transform.h"

#include "base/system/file.h"
#include "base/system/process.h"
#include "base/text.h"
#include "frontends/llvm/input/archive.h"
#include "frontends/llvm/passes/inlining.h"

#include <errno.h>
#include <llvm-c/BitWriter.h>
#include <llvm-c/Core.h>
#include <stdio.h>
#include <string.h>

// Tells interprocedural passes that they see every use of a name, unless the runtime may have one.
static void internalise(LLVMModuleRef module, const char *entry, const struct archive *runtime) {
  MODULE_EACH (global, module) {
    const char *name = LLVMGetValueName2(global, &(size_t){0});
    if (LLVMIsDeclaration(global) || LLVMGetLinkage(global) == LLVMPrivateLinkage ||
        strcmp(name, entry) == 0 || text_starts_with(name, "llvm.") ||
        text_starts_with(name, "LLVMFuzzer") || archive_offers(runtime, name))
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
                    struct error *error) {
  struct archive archive;
  bool ok = archive_open(&archive, runtime, error);
  if (ok) {
    internalise(module, front_entry(options), &archive);
    inlining_choose(module, options->pipeline->inlining);
    if (options->pipeline->effect > PASS_KEEPS_FINDINGS)
      allow_passes(module);
  }
  archive_close(&archive);
  return ok;
}

static bool write_bitcode(LLVMModuleRef module, const char *path, struct error *error) {
  LLVMMemoryBufferRef buffer = LLVMWriteBitcodeToMemoryBuffer(module);
  bool ok = file_write_named(path, LLVMGetBufferStart(buffer), LLVMGetBufferSize(buffer), error);
  LLVMDisposeMemoryBuffer(buffer);
  return ok;
}

static bool write_module(LLVMModuleRef module, const char *path, struct error *error) {
  if (file_has_suffix(path, ".bc"))
    return write_bitcode(module, path, error);
  char *text = LLVMPrintModuleToString(module);
  bool ok = file_write_named(path, text, strlen(text), error);
  LLVMDisposeMessage(text);
  return ok;
}

static bool refuse(const struct pipeline *pipeline, const char *opt, const char *said,
                   struct error *error) {
  if (text_starts_with(said, opt))
    said += strlen(opt) + strspn(said + strlen(opt), ": ");
  return fail(error, "LLVM cannot run --passes '%s': %.*s", (const char *)pipeline->given.at,
              (int)strcspn(said, "\n"), said);
}

static LLVMModuleRef run_opt(LLVMContextRef context, const char *input,
                             const struct front_options *options, struct error *error) {
  char *opt = file_beside(options->compiler, "opt");
  // What nothing reaches is never lowered, so passes need not spend time on it.
  char *passes = xformat("-passes=globaldce,%s", (const char *)options->pipeline->text.at);
  struct process_options process = {
      .arguments = (const char *const[]){opt, passes, "-disable-verify", "-o", "-", NULL},
      .input = input,
      .capture_output = true,
      .capture_errors = true,
      .stop = options->stop};
  struct process_result result;
  LLVMModuleRef module = NULL;
  if (process_run(&process, &result, error)) {
    if (result.exit_status)
      refuse(options->pipeline, opt, (const char *)result.errors.at, error);
    else
      module = module_parse(context, "the result of --passes",
                            (struct span){result.output.at, result.output.count}, error);
    process_result_free(&result);
  }
  free(passes);
  free(opt);
  return module;
}

// Consumes the module.
static LLVMModuleRef run_passes(LLVMModuleRef module, const struct front_options *options,
                                const char *runtime, struct error *error) {
  LLVMModuleRef result = NULL;
  char *folder = prepare(module, options, runtime, error) ? file_make_scratch_folder(error) : NULL;
  if (folder) {
    char *input = file_join(folder, "program.bc");
    if (write_bitcode(module, input, error))
      result = run_opt(LLVMGetModuleContext(module), input, options, error);
    file_remove_tree(folder);
    free(input);
    free(folder);
  }
  LLVMDisposeModule(module);
  return result;
}

bool transform_modules(module_vector *modules, const struct front_options *options,
                       const char *runtime, struct error *error) {
  bool has_passes = options->pipeline->text.count;
  if (!has_passes && !options->dump)
    return true;
  LLVMModuleRef whole = module_link(modules, "the program", error);
  if (whole && has_passes)
    whole = run_passes(whole, options, runtime, error);
  if (!whole)
    return false;
  VECTOR_PUSH(*modules, whole);
  return !options->dump || write_module(whole, options->dump, error);
}
