// Makes a program of the user's modules. Each function and variable that is linked gets its address
// at once, in the order of linking, which needs no function's body. A body is read and lowered when
// the function is first called.
#include "frontends/llvm/unit.h"

#include "base/text.h"
#include "frontends/llvm/compiler/flags.h"
#include "frontends/llvm/firmware/firmware.h"
#include "frontends/llvm/libraries/standard.h"
#include "frontends/llvm/loading/table.h"
#include "frontends/llvm/lower/builder.h"
#include "frontends/llvm/lower/helpers.h"
#include "frontends/llvm/machine/fragments.h"
#include "frontends/llvm/machine/host.h"
#include "frontends/llvm/sections.h"
#include "kernel/tables.h"
#include "libc/floats/environment.h"

#include <stdarg.h>
#include <string.h>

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

LLVMTargetDataRef unit_use_layout(struct unit *unit, LLVMValueRef global) {
  LLVMTargetDataRef before = unit->layout;
  if (unit->processor != PROCESSOR_X86)
    unit->layout = LLVMGetModuleDataLayout(linker_is_users(unit->linker, global)
                                               ? unit->linker->users.at[0]
                                               : unit->linker->members.at[0]);
  return before;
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
  VECTOR_EACH (module, unit->linker->users)
    if (LLVMGetNamedGlobal(*module, name))
      return true;
  return false;
}

// Rust's main always hands them to its library.
static bool reads_arguments(const struct unit *unit, LLVMValueRef main) {
  if (!module_is_rust(LLVMGetGlobalParent(main)))
    return reads_parameter(main, 0) || reads_parameter(main, 1);
  VECTOR_EACH (module, unit->linker->users)
    MODULE_EACH (global, *module)
      if (FLAG_IS(LLVMGetValueName2(global, &(size_t){0}), "*3std3env?args*"))
        return true;
  return false;
}

static bool replaces_new(const struct unit *unit) {
  MAP_EACH (entry, unit->linker->user_symbols)
    if (text_starts_with((const char *)entry->key, "_Z") &&
        FLAG_IS((const char *)entry->key, "_Zn[wa][jm]", "_Zn[wa]mSt11align_val_t*",
                "_Zn[wa]mRKSt9nothrow_t", "_Zd[la]Pv", "_Zd[la]Pv[mS]*", "_Zd[la]PvRKSt9nothrow_t"))
      return true;
  return false;
}

static void describe_program(struct unit *unit, const struct front_options *options) {
  struct loaded_program loaded = {.keeps_klee_behaviour = options->keeps_klee_checks};
  LLVMValueRef main = symbol_callee(unit, unit->linker->main);
  if (linker_is_users(unit->linker, main) && strcmp(front_entry(options), "main") == 0) {
    module_read_body(main);
    loaded.reads_fixed_arguments = !options->has_symbolic_arguments && reads_arguments(unit, main);
    loaded.reads_environment = reads_parameter(main, 2);
  }
  loaded.reads_environment |= names_variable(unit, "environ") || names_variable(unit, "__environ");
  loaded.reads_processor_model = names_variable(unit, "__cpu_model");
  loaded.is_foreign = unit->processor != PROCESSOR_X86;
  loaded.replaces_new = replaces_new(unit);
  loaded.has_plugin_input = library_table_place(unit);
  struct site site = unit->program->sites.at[0];
  uint32_t index = symbol_add_global(unit, sizeof loaded, 1, site);
  struct global *global = &unit->program->globals.at[index];
  global->bytes = memcpy(xmalloc(sizeof loaded), &loaded, sizeof loaded);
  global->read_only = true;
  symbol_bind_name(unit, "__tine_program", index, 0);
}

static void add_frames(struct unit *unit) {
  struct site site = {.name = FRAMES_NAME, .layout = ""};
  uint32_t index = symbol_add_global(unit, FRAMES_BYTES, 1, site);
  unit->program->globals.at[index].undefined = true;
  symbol_bind_name(unit, "__tine_frames", index, 0);
}

static const char *start_name(const struct unit *unit) {
  return unit->options.needs_world ? "__tine_start_world" : "__tine_start";
}

// The members are settled before any name is bound, so that no later one can override a weak
// definition or take an address.
static void link_runtime(struct unit *unit) {
  struct linker *linker = unit->linker;
  VECTOR_EACH (module, unit->linker->users) {
    MODULE_EACH (global, *module)
      linker_resolve(linker, global);
    helpers_link(unit, *module);
  }
  linker_runtime_symbol(linker, start_name(unit));
  if (unit->machine_code)
    host_prepare(unit);
  library_table_link(unit);
  helpers_link_common(unit);
  size_t linked = 0;
  while (linked < linker->members.count)
    helpers_link(unit, linker->members.at[linked++]);
  helpers_link_assembly(unit);
  while (linked < linker->members.count)
    helpers_link(unit, linker->members.at[linked++]);
  linker->is_closed = true;
}

static void place_all(struct unit *unit, const module_vector *modules) {
  VECTOR_EACH (module, *modules)
    MODULE_EACH (global, *module)
      if (!name_starts_with(global, "llvm."))
        symbol_address(unit, global);
}

static void initialize_variables(struct unit *unit) {
  for (size_t i = 0; i < unit->initializers.count; i++) {
    struct pending next = unit->initializers.at[i];
    unit->unsupported = NULL;
    unit->namer = symbol_of_global(next.index);
    unit_use_layout(unit, next.definition);
    constant_initialize(unit, next.index, next.offset, LLVMGetInitializer(next.definition));
    unit->program->globals.at[next.index].undefined |= unit->unsupported != NULL;
  }
  VECTOR_FREE(unit->initializers);
}

static void name_roots(struct unit *unit) {
  unit->namer = SYMBOL_ROOT;
  firmware_describe(unit);
  if (unit->machine_code)
    host_link(unit);
  symbol_address(unit, unit->linker->main);
  for (const char *const *name = linker_allocator; *name; name++) {
    LLVMValueRef replacement = linker_user_symbol(unit->linker, *name);
    if (replacement)
      symbol_address(unit, replacement);
  }
  // What a library uses of the user's is reachable even where the library is not looked into.
  VECTOR_EACH (member, unit->linker->members)
    for (LLVMValueRef at = LLVMGetFirstFunction(*member);
         at && linker_is_librarys(unit->linker, at); at = LLVMGetNextFunction(at)) {
      LLVMValueRef meant = linker_resolve(unit->linker, at);
      if (meant && linker_is_users(unit->linker, meant))
        symbol_address(unit, meant);
    }
  sections_link(unit);
  describe_program(unit, &unit->options);
  if (linker_runtime_symbol(unit->linker, "__tine_llvm_returnaddress"))
    add_frames(unit);
  if (linker_runtime_symbol(unit->linker, FLOAT_ENVIRONMENT_USER))
    unit->program->float_environment =
        symbol_address(unit, linker_runtime_symbol(unit->linker, FLOAT_ENVIRONMENT));
  unit->program->start = symbol_runtime_function(unit, start_name(unit));
  unit->namer = SYMBOL_NONE;
}

static void place_symbols(struct unit *unit) {
  struct program *program = unit->program;
  name_roots(unit);
  helpers_add_texts(unit);
  place_all(unit, &unit->linker->users);
  place_all(unit, &unit->linker->members);
  initialize_variables(unit);
  program->key_limit = (uint32_t)program->functions.count;
  for (uint32_t i = 0; i < program->key_limit; i++)
    if (program->functions.at[i].is_deferred)
      lower_shapes(unit, &program->functions.at[i], unit->function_symbols.at[i].definition);
  if (!unit->machine)
    return;
  machine_link_finish(unit->machine);
  program_set_source(program, &unit->hooks); // which makes room by the number of keys
}

static bool link_program(struct unit *unit, struct error *error) {
  const struct front_options *options = &unit->options;
  struct program *program = unit->program;
  const char *entry = front_entry(options);
  LLVMValueRef main = linker_user_symbol(unit->linker, entry);
  if (!main && unit->machine_code)
    main = host_main(unit);
  program->is_fuzz_target =
      !main && !options->entry &&
      (linker_user_symbol(unit->linker, FUZZ_TARGET) ||
       (unit->machine_code && machine_code_defines(unit->machine_code, FUZZ_TARGET)));
  if (program->is_fuzz_target)
    main = linker_runtime_symbol(unit->linker, "__tine_fuzz_main");
  unit->linker->main = main;
  if (!main || !symbol_callee(unit, main))
    return fail(error, "the program has no function named %s", entry);
  if (!firmware_link(unit, error))
    return false;
  link_runtime(unit);
  place_symbols(unit);
  if (unit->linker->damaged || !program->functions.at[program->start].is_deferred)
    return fail(error, "Tine's runtime is damaged; build it again");
  return !unit->too_large || fail(error, "the program is too large: %s", unit->too_large);
}

static void note_reading(const struct unit *unit, bool is_reading) {
  if (unit->options.note_reading)
    unit->options.note_reading(is_reading);
}

static void lower(struct program_source *source, uint32_t function) {
  struct unit *unit = (struct unit *)source;
  if (unit->program->functions.at[function].is_lifted) {
    unit->namer = SYMBOL_NONE;
    machine_lower(unit->machine, function);
    return;
  }
  LLVMValueRef definition = unit->function_symbols.at[function].definition;
  unit->unsupported = NULL;
  unit->namer = symbol_of_function(function);
  note_reading(unit, true);
  module_read_body(definition);
  unit_use_layout(unit, definition);
  lower_function(unit, function, definition);
  note_reading(unit, false);
}

static bool lower_reachable(struct program_source *source, const atomic_int *stop) {
  struct unit *unit = (struct unit *)source;
  note_reading(unit, true);
  VECTOR_EACH (module, unit->linker->users)
    module_verify_late(*module);
  note_reading(unit, false);
  return symbols_reach(unit, stop) &&
         (!unit->machine || machine_lower_reachable(unit->machine, unit->is_outline, stop));
}

static void discover(struct program_source *source, uint32_t key) {
  machine_discover(((struct unit *)source)->machine, key);
}

static uint32_t locate(struct program_source *source, const char *module, uint64_t address,
                       struct error *error) {
  return machine_locate(((struct unit *)source)->machine, module, address, error);
}

static void list_limits(struct program_source *source, string_vector *sentences) {
  machine_list_limits(((struct unit *)source)->machine, sentences);
}

static void unit_free(struct program_source *source) {
  struct unit *unit = (struct unit *)source;
  MAP_EACH (entry, unit->leaves)
    free((void *)entry->value);
  symbols_free(unit);
  map_free(&unit->leaves);
  map_free(&unit->locations);
  map_free(&unit->shown_names);
  map_free(&unit->systems_files);
  map_free(&unit->outer_blocks);
  if (unit->machine)
    machine_link_free(unit->machine);
  if (unit->owns_context && unit->machine_code)
    machine_code_free(unit->machine_code);
  VECTOR_FREE(unit->source.bytes);
  VECTOR_FREE(unit->source.lines);
  if (unit->owns_context)
    LLVMContextDispose(unit->linker->context);
  if (unit->owns_linker) {
    compiled_wrappers_free(unit->wrappers);
    linker_free(unit->linker);
    free(unit->linker);
  }
  free(unit);
}

static struct program *reload(struct program_source *source, struct terms *terms, bool is_outline);

static struct unit *unit_new(struct linker *linker, struct machine_code *code, bool rewritten,
                             const struct front_options *options, struct program *program) {
  struct unit *unit = xmalloc(sizeof *unit);
  *unit =
      (struct unit){.hooks = {.lower = lower,
                              .lower_reachable = lower_reachable,
                              .discover = code ? discover : NULL,
                              .reload = reload,
                              .locate = code ? locate : NULL,
                              .list_limits = code ? list_limits : NULL,
                              .free = unit_free,
                              .has_large_library = linker->archives.count > 1 ||
                                                   (code && machine_code_has_system_library(code))},
                    .machine_code = code,
                    .program = program,
                    .options = *options,
                    .linker = linker,
                    .layout = LLVMGetModuleDataLayout(linker->users.at[0]),
                    .processor = target_processor(LLVMGetTarget(linker->users.at[0])),
                    .rewritten = rewritten,
                    .keeps_klee_checks = options->keeps_klee_checks};
  program_set_source(program, &unit->hooks);
  program->pointer_bytes = LLVMPointerSize(unit->layout) == 4 ? 4 : 8;
  unit->pointer_width = program->pointer_bytes * 8;
  program->starts_zeroed = code && !LLVMGetFirstFunction(linker->users.at[0]);
  return unit;
}

static struct program *reload(struct program_source *source, struct terms *terms, bool is_outline) {
  const struct unit *first = (struct unit *)source;
  struct unit *unit = unit_new(first->linker, first->machine_code, first->rewritten,
                               &first->options, program_new(terms));
  unit->is_outline = is_outline;
  unit->wrappers = first->wrappers;
  place_symbols(unit);
  return unit->program;
}

struct program *unit_load(const module_vector *modules, const struct libraries *libraries,
                          bool rewritten, const struct front_options *options, struct terms *terms,
                          struct error *error) {
  // The C API shows variables only in the form of calls to llvm.dbg.declare.
  VECTOR_EACH (module, *modules)
    LLVMSetIsNewDbgInfoFormat(*module, false);
  struct program *program = program_new(terms);
  struct linker *linker = xmalloc(sizeof *linker);
  bool is_open = linker_init(linker, modules, &libraries->archives, &program->names, error);
  struct unit *unit = unit_new(linker, libraries->machine_code, rewritten, options, program);
  unit->owns_linker = true;
  unit->wrappers = compiled_wrappers_new();
  if (is_open && link_program(unit, error))
    return program;
  program_free(program);
  return NULL;
}

void unit_keep_context(struct program *program) {
  struct unit *unit = (struct unit *)program->source;
  unit->owns_context = true;
  module_catch_errors(unit->linker->context, &unit->late_error);
}
