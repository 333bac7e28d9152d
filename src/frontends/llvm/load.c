// The front end's main line: read the inputs, run any passes, and link.
#include "frontends/llvm/driver/load.h"
#include "frontends/llvm/front.h"
#include "frontends/llvm/fuzz_target.h"
#include "frontends/llvm/input/input.h"
#include "frontends/llvm/passes/transform.h"
#include "frontends/llvm/task.h"
#include "frontends/llvm/unit.h"

#include <llvm-c/ErrorHandling.h>
#include <string.h>

// For a program whose modules will change.
static struct program *load_complete(const module_vector *modules, const char *archive,
                                     const struct front_options *options, struct terms *terms,
                                     struct error *error) {
  struct program *program = unit_load(modules, archive, false, options, terms, error);
  if (!program || program_complete(program, options->stop))
    return program;
  front_may_go_on(options->stop, error);
  program_free(program);
  return NULL;
}

static struct program *load_transformed(module_vector *modules, const char *archive,
                                        const struct front_options *options, struct terms *terms,
                                        struct error *error) {
  const struct pipeline *pipeline = options->pipeline;
  bool rewrites = pipeline->effect > PASS_KEEPS_FINDINGS;
  struct terms *plain_terms = rewrites ? terms_new() : NULL;
  struct program *plain =
      rewrites ? load_complete(modules, archive, options, plain_terms, error) : NULL;
  struct program *program = NULL;
  if ((plain || !rewrites) && transform_modules(modules, options, archive, error))
    program = unit_load(modules, archive, rewrites, options, terms, error);
  if (program) {
    program->plain = plain;
    if (pipeline->text.count)
      program->passes = names_intern(&program->names, (const char *)pipeline->given.at);
    return program;
  }
  if (plain)
    program_free(plain);
  if (plain_terms)
    terms_free(plain_terms);
  return NULL;
}

// Projects link their fuzz targets with a main that feeds them files, for builds without libFuzzer.
static void set_main_aside(const module_vector *modules, const char *archive,
                           const struct front_options *options) {
  if (!front_prefers_fuzz_target(options) || !linker_find_function(modules, "main") ||
      !linker_find_function(modules, FUZZ_TARGET))
    return;
  struct terms *terms = terms_new();
  struct program *program = load_complete(modules, archive, options, terms, &(struct error){""});
  *options->has_idle_main = program && fuzz_target_is_meant(program);
  for (LLVMValueRef main;
       *options->has_idle_main && (main = linker_find_function(modules, "main"));)
    LLVMSetValueName2(main, "main.idle", strlen("main.idle"));
  if (program)
    program_free(program);
  terms_free(terms);
}

struct program *front_load(const struct front_options *options, struct terms *terms,
                           struct error *error) {
  LLVMResetFatalErrorHandler();
  LLVMInstallFatalErrorHandler(module_give_up);
  LLVMContextRef context = LLVMContextCreate();
  module_vector modules = {0};
  struct program *program = NULL;
  if ((options->driver ? driver_load : input_load)(context, options, &modules, error)) {
    bool is_32_bit = LLVMPointerSize(LLVMGetModuleDataLayout(modules.at[0])) == 4;
    char *archive = xformat("%s/%s.a", options->runtime_folder, is_32_bit ? "i386" : "x86_64");
    struct task_traits task = task_prepare(&modules, options->task);
    set_main_aside(&modules, archive, options);
    program = load_transformed(&modules, archive, options, terms, error);
    if (program)
      program->task = task;
    free(archive);
  }
  if (program)
    unit_keep_context(program);
  else
    LLVMContextDispose(context);
  // Loops with invariants are proved before the search starts.
  VECTOR_EACH (module, modules)
    if (program && LLVMGetNamedFunction(*module, "tine_invariant"))
      program_complete(program, NULL);
  VECTOR_FREE(modules);
  return program;
}

const char *front_llvm_version(void) { return LLVM_VERSION_STRING; }
