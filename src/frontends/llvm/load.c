// The front end's main line: read, link, and lower all that the start function reaches.
#include "frontends/llvm/driver/load.h"
#include "frontends/front.h"
#include "frontends/llvm/fuzz_target.h"
#include "frontends/llvm/input/input.h"
#include "frontends/llvm/passes/transform.h"
#include "frontends/llvm/sections.h"
#include "frontends/llvm/task.h"
#include "frontends/llvm/unit.h"
#include "kernel/tables.h"

#include <llvm-c/ErrorHandling.h>
#include <stdarg.h>
#include <string.h>
#include <unistd.h>

void unit_unsupported(struct unit *unit, const char *format, ...) {
  if (unit->unsupported)
    return;
  char text[200];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  unit->unsupported = names_intern(&unit->program->names, text);
}

static bool lower_reachable(struct unit *unit, const atomic_int *stop, struct error *error) {
  size_t user = 0, runtime = 0;
  while (user < unit->user_work.count || runtime < unit->runtime_work.count) {
    if (!front_may_go_on(stop, error))
      return false;
    struct pending next = user < unit->user_work.count ? unit->user_work.at[user++]
                                                       : unit->runtime_work.at[runtime++];
    unit->unsupported = NULL;
    if (LLVMIsAFunction(next.definition)) {
      module_read_body(next.definition);
      lower_function(unit, next.index, next.definition);
    } else {
      constant_initialize(unit, next.index, next.offset, LLVMGetInitializer(next.definition));
      unit->program->globals.at[next.index].undefined |= unit->unsupported != NULL;
    }
  }
  return true;
}

static bool has_one_use(LLVMValueRef value) {
  return LLVMGetFirstUse(value) && !LLVMGetNextUse(LLVMGetFirstUse(value));
}

// Unoptimised code stores each parameter in a variable, whether it reads that or not.
static bool reads_parameter(LLVMValueRef function, unsigned index) {
  if (index >= LLVMCountParams(function))
    return false;
  LLVMValueRef parameter = LLVMGetParam(function, index);
  if (!has_one_use(parameter))
    return LLVMGetFirstUse(parameter) != NULL;
  LLVMValueRef user = LLVMGetUser(LLVMGetFirstUse(parameter));
  return !LLVMIsAStoreInst(user) || !LLVMIsAAllocaInst(LLVMGetOperand(user, 1)) ||
         !has_one_use(LLVMGetOperand(user, 1));
}

static bool names_variable(const struct unit *unit, const char *name) {
  VECTOR_EACH (module, *unit->linker.users)
    if (LLVMGetNamedGlobal(*module, name))
      return true;
  return false;
}

static void describe_program(struct unit *unit, const struct front_options *options) {
  struct loaded_program loaded = {.keeps_klee_behaviour = options->keeps_klee_checks};
  LLVMValueRef main = symbol_callee(unit, unit->linker.main);
  if (linker_is_users(&unit->linker, main) && strcmp(front_entry(options), "main") == 0) {
    module_read_body(main);
    loaded.reads_fixed_arguments =
        !options->has_symbolic_arguments && (reads_parameter(main, 0) || reads_parameter(main, 1));
    loaded.reads_environment = reads_parameter(main, 2);
  }
  loaded.reads_environment |= names_variable(unit, "environ") || names_variable(unit, "__environ");
  loaded.reads_processor_model = names_variable(unit, "__cpu_model");
  struct site site = unit->program->sites.at[0];
  uint32_t index = symbol_add_global(unit, sizeof loaded, 1, site);
  struct global *global = &unit->program->globals.at[index];
  global->bytes = memcpy(xmalloc(sizeof loaded), &loaded, sizeof loaded);
  global->read_only = true;
  symbol_bind_name(unit, "__tine_program", index, 0);
}

static bool lower_program(struct unit *unit, const struct front_options *options,
                          struct error *error) {
  const char *entry = front_entry(options);
  LLVMValueRef main = linker_user_symbol(&unit->linker, entry);
  unit->program->is_fuzz_target =
      !main && !options->entry && linker_user_symbol(&unit->linker, FUZZ_TARGET);
  if (unit->program->is_fuzz_target)
    main = linker_runtime_symbol(&unit->linker, "__tine_fuzz_main");
  unit->linker.main = main;
  if (!main || !symbol_callee(unit, main))
    return fail(error, "the program has no function named %s", entry);
  symbol_address(unit, main);
  for (const char *const *name = linker_allocator; *name; name++) {
    LLVMValueRef replacement = linker_user_symbol(&unit->linker, *name);
    if (replacement)
      symbol_address(unit, replacement);
  }
  sections_link(unit);
  describe_program(unit, options);
  unit->program->start =
      symbol_runtime_function(unit, options->needs_world ? "__tine_start_world" : "__tine_start");
  if (!lower_reachable(unit, options->stop, error))
    return false;
  if (unit->linker.damaged || !unit->program->functions.at[unit->program->start].entry)
    return fail(error, "Tine's runtime is damaged; build it again");
  if (unit->too_large)
    return fail(error, "the program is too large: %s", unit->too_large);
  return true;
}

static void unit_free(struct unit *unit) {
  MAP_EACH (entry, unit->leaves)
    free((void *)entry->value);
  VECTOR_FREE(unit->user_work);
  VECTOR_FREE(unit->runtime_work);
  map_free(&unit->functions);
  map_free(&unit->globals);
  map_free(&unit->thread_locals);
  map_free(&unit->places);
  map_free(&unit->labels);
  map_free(&unit->leaves);
  map_free(&unit->locations);
  map_free(&unit->native_names);
  VECTOR_FREE(unit->source.bytes);
  VECTOR_FREE(unit->source.lines);
  linker_free(&unit->linker);
}

// LLVM does not return from some errors in its input.
static void reject_input(const char *reason) {
  fprintf(stderr, "tine: error: LLVM cannot read the input: %s\n", reason);
  _exit(2);
}

static struct program *lower_modules(const module_vector *modules, const char *archive,
                                     bool rewritten, const struct front_options *options,
                                     struct terms *terms, struct error *error) {
  // The C API shows variables only in the form of calls to llvm.dbg.declare.
  VECTOR_EACH (module, *modules)
    LLVMSetIsNewDbgInfoFormat(*module, false);
  struct program *program = program_new(terms);
  struct unit unit = {.program = program, .layout = LLVMGetModuleDataLayout(modules->at[0])};
  program->pointer_bytes = LLVMPointerSize(unit.layout) == 4 ? 4 : 8;
  unit.pointer_width = program->pointer_bytes * 8;
  unit.rewritten = rewritten;
  unit.keeps_klee_checks = options->keeps_klee_checks;
  VECTOR_EACH (name, options->native_functions)
    map_put(&unit.native_names, (uintptr_t)names_intern(&program->names, *name), true);
  bool ok = linker_init(&unit.linker, modules, archive, &program->names, error) &&
            lower_program(&unit, options, error);
  unit_free(&unit);
  if (ok)
    return program;
  program_free(program);
  return NULL;
}

static struct program *lower_transformed(module_vector *modules, const char *archive,
                                         const struct front_options *options, struct terms *terms,
                                         struct error *error) {
  const struct pipeline *pipeline = options->pipeline;
  bool rewrites = pipeline->effect > PASS_KEEPS_FINDINGS;
  struct terms *plain_terms = rewrites ? terms_new() : NULL;
  struct program *plain =
      rewrites ? lower_modules(modules, archive, false, options, plain_terms, error) : NULL;
  struct program *program = NULL;
  if ((plain || !rewrites) && transform_modules(modules, options, archive, error))
    program = lower_modules(modules, archive, rewrites, options, terms, error);
  if (program) {
    program->plain = plain;
    program->optimised = plain ? plain->optimised : program->optimised;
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
  struct program *program =
      lower_modules(modules, archive, false, options, terms, &(struct error){""});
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
  LLVMInstallFatalErrorHandler(reject_input);
  LLVMContextRef context = LLVMContextCreate();
  module_vector modules = {0};
  struct program *program = NULL;
  if ((options->driver ? driver_load : input_load)(context, options, &modules, error)) {
    bool is_32_bit = LLVMPointerSize(LLVMGetModuleDataLayout(modules.at[0])) == 4;
    char *archive = xformat("%s/%s.a", options->runtime_folder, is_32_bit ? "i386" : "x86_64");
    struct task_traits task = task_prepare(&modules, options->task);
    set_main_aside(&modules, archive, options);
    program = lower_transformed(&modules, archive, options, terms, error);
    if (program)
      program->task = task;
    free(archive);
  }
  VECTOR_FREE(modules);
  LLVMContextDispose(context);
  LLVMResetFatalErrorHandler();
  return program;
}

const char *front_llvm_version(void) { return LLVM_VERSION_STRING; }
