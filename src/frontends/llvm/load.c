// The front end's main line: read the inputs, run any passes, and link.
#include "frontends/llvm/driver/load.h"
#include "base/system/file.h"
#include "features/combinations.h"
#include "frontends/llvm/compiler/words.h"
#include "frontends/llvm/front.h"
#include "frontends/llvm/fuzz_target.h"
#include "frontends/llvm/input/input.h"
#include "frontends/llvm/libraries/standard.h"
#include "frontends/llvm/loading/plugins.h"
#include "frontends/llvm/passes/transform.h"
#include "frontends/llvm/rust/load.h"
#include "frontends/llvm/rust/toolchain.h"
#include "frontends/llvm/task.h"
#include "frontends/llvm/unit.h"

#include <llvm-c/ErrorHandling.h>
#include <string.h>

// For a program whose modules will change.
static struct program *load_complete(const module_vector *modules,
                                     const struct libraries *libraries,
                                     const struct front_options *options, struct terms *terms,
                                     struct error *error) {
  struct program *program = unit_load(modules, libraries, false, options, terms, error);
  if (!program || program_complete(program, options->stop))
    return program;
  front_may_go_on(options->stop, error);
  program_free(program);
  return NULL;
}

static struct program *load_transformed(module_vector *modules, const struct libraries *libraries,
                                        const struct front_options *options, struct terms *terms,
                                        struct error *error) {
  const struct pipeline *pipeline = options->pipeline;
  bool rewrites = pipeline->effect > PASS_KEEPS_FINDINGS;
  struct terms *plain_terms = rewrites ? terms_new() : NULL;
  struct program *plain =
      rewrites ? load_complete(modules, libraries, options, plain_terms, error) : NULL;
  struct program *program = NULL;
  if ((plain || !rewrites) && transform_modules(modules, options, libraries->archives.at[0], error))
    program = unit_load(modules, libraries, rewrites, options, terms, error);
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
static void set_main_aside(const module_vector *modules, const struct libraries *libraries,
                           const struct front_options *options) {
  if (!front_prefers_fuzz_target(options) || !linker_find_function(modules, "main") ||
      !linker_find_function(modules, FUZZ_TARGET))
    return;
  struct terms *terms = terms_new();
  struct program *program = load_complete(modules, libraries, options, terms, &(struct error){""});
  *options->has_idle_main = program && fuzz_target_is_meant(program);
  for (LLVMValueRef main;
       *options->has_idle_main && (main = linker_find_function(modules, "main"));)
    LLVMSetValueName2(main, "main.idle", strlen("main.idle"));
  if (program)
    program_free(program);
  terms_free(terms);
}

static void add_archive(struct words *archives, const char *folder, const char *name) {
  char *path = file_join(folder, name);
  words_add(archives, path);
  free(path);
}

static bool open_libraries(const struct front_options *options, module_vector *modules,
                           struct libraries *libraries, struct error *error) {
  string_vector paths = {0}, loaded = {0};
  for (size_t i = 0; options->machine_files && i < options->machine_files->list.count; i++)
    VECTOR_PUSH(paths, options->machine_files->list.at[i]);
  VECTOR_EACH (path, options->native_libraries)
    VECTOR_PUSH(paths, *path);
  struct machine_code *code = machine_code_open(paths, options->moved, error);
  bool is_open = code;
  if (code) {
    plugins_find(modules, code, options, error);
    machine_code_list_files(code, &loaded);
  }
  for (size_t i = 0; options->included && i < loaded.count; i++)
    words_add(options->included, loaded.at[i]);
  if (code && !loaded.count) // the runtime stands in for them all
    machine_code_free(code);
  libraries->machine_code = loaded.count ? code : NULL;
  VECTOR_FREE(paths);
  VECTOR_FREE(loaded);
  return is_open;
}

static bool list_archives(const module_vector *modules, const struct machine_code *code,
                          const struct front_options *options, struct words *archives,
                          struct error *error) {
  bool is_32_bit = LLVMPointerSize(LLVMGetModuleDataLayout(modules->at[0])) == 4;
  bool is_foreign = target_processor(LLVMGetTarget(modules->at[0])) != PROCESSOR_X86;
  if (is_foreign && code)
    return fail(error, "machine code is run only with code for x86-64, and this is for %s",
                LLVMGetTarget(modules->at[0]));
  if (is_32_bit && options->native_libraries.count)
    return modes_combine(MODE(NATIVE) | MODE(32_BITS), error);
  if (is_32_bit && code)
    return fail(error, "machine code is run only with 64-bit code; compile without -m32");
  add_archive(archives, options->runtime_folder, is_32_bit ? "i386.a" : "x86_64.a");
  if (modules_have_language(modules, SOURCE_RUST)) {
    char *toolchain = toolchain_prepare(options, error);
    if (!toolchain)
      return false;
    add_archive(archives, toolchain, RUST_LIBRARY);
    free(toolchain);
  }
  if (!modules_have_language(modules, SOURCE_CXX) && !(code && machine_code_needs_cxx(code)))
    return true;
  if (is_32_bit) // firmware makes do with runtime/compiler/i386
    return is_foreign ||
           fail(error, "Tine has C++'s library only for 64 bits; compile without -m32");
  add_archive(archives, options->runtime_folder, "c++.a");
  return file_exists(VECTOR_LAST(archives->list)) ||
         fail(error, "this Tine was built without C++; add it with 'make setup all'");
}

struct program *front_load(const struct front_options *options, struct terms *terms,
                           struct error *error) {
  LLVMResetFatalErrorHandler();
  LLVMInstallFatalErrorHandler(module_give_up);
  LLVMContextRef context = LLVMContextCreate();
  module_vector modules = {0};
  struct program *program = NULL;
  if ((options->driver ? driver_load : input_load)(context, options, &modules, error)) {
    if (options->proofs)
      rust_list_proofs(&modules, options->proofs);
    struct words archives = {0};
    struct task_traits task = task_prepare(&modules, options->task);
    struct libraries libraries = {0};
    if (open_libraries(options, &modules, &libraries, error) &&
        list_archives(&modules, libraries.machine_code, options, &archives, error)) {
      libraries.archives = archives.list;
      set_main_aside(&modules, &libraries, options);
      program = load_transformed(&modules, &libraries, options, terms, error);
    }
    if (program)
      program->task = task;
    else if (libraries.machine_code)
      machine_code_free(libraries.machine_code);
    words_free(&archives);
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
