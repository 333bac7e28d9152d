#include "frontends/llvm/diff/load.h"

#include "frontends/llvm/compiler/words.h"
#include "frontends/llvm/diff/code.h"
#include "frontends/llvm/driver/load.h"
#include "frontends/llvm/linker.h"

static bool find_start(const struct driver *driver, struct version_code *version,
                       struct error *error) {
  for (const char *const *name = linker_allocator; *name; name++)
    if (linker_find_function(&version->modules, *name))
      return fail(error, "it defines %s, but the two versions must share libc's allocator", *name);
  if (driver->options->function)
    return driver_find_function(driver->options->function, &version->modules, &version->function,
                                error);
  version->function = linker_find_function(&version->modules, "main");
  return version->function ||
         fail(error, "it has no main; name the function to compare, as in '--function %s'",
              linker_find_function(&version->modules, FUZZ_TARGET) ? FUZZ_TARGET : "NAME");
}

static bool load_version(LLVMContextRef context, struct front_options options, enum version which,
                         struct version_code *version, struct error *error) {
  struct driver_options alone = *options.driver->options;
  alone.compares = false;
  struct driver driver = {.options = &alone};
  string_vector inputs = {0};
  version->path = options.inputs.at[which];
  VECTOR_PUSH(inputs, version->path);
  for (size_t i = VERSION_COUNT; i < options.inputs.count; i++)
    VECTOR_PUSH(inputs, options.inputs.at[i]);
  options.inputs = inputs;
  options.driver = &driver;
  bool loaded = driver_load_modules(context, &options, &version->modules, error);
  if (options.machine_files && options.machine_files->list.count)
    loaded = fail(error, "tine diff needs the source or bitcode, and %s has only machine code",
                  options.machine_files->list.at[0]);
  loaded = loaded && find_start(&driver, version, error);
  VECTOR_FREE(inputs);
  if (loaded)
    return true;
  struct error cause = *error;
  return fail(error, "in the %s version, %s: %s", which == VERSION_OLD ? "old" : "new",
              version->path, cause.message);
}

static void turn_to(struct driver_code *code, struct version_code *version) {
  code->modules = &version->modules;
  code->function = code->driver->options->function ? version->function : NULL;
  code->home = LLVMGetGlobalParent(version->function);
  type_reader_free(&code->reader);
  code->reader = (struct type_reader){&code->driver->types, code->modules, .home = code->home};
}

// The old version's names and types stand for both, and what either does with a parameter counts.
static bool study_functions(struct driver_code *code, struct version_code *versions,
                            struct error *error) {
  turn_to(code, &versions[VERSION_NEW]);
  if (!driver_study_function(code, error))
    return false;
  debug_complete_types(&code->reader);
  const struct c_type *new = code->driver->signature.type;
  turn_to(code, &versions[VERSION_OLD]);
  if (!driver_study_function(code, error))
    return false;
  debug_complete_types(&code->reader);
  return driver_types_match(code->driver->signature.type, new) ||
         fail(error,
              "the types that %s takes or returns differ between the versions; compare a function "
              "that calls it, and has the same types in both",
              code->driver->signature.name);
}

static bool attach(struct driver_code *code, struct version_code *versions,
                   const module_vector *all, struct error *error) {
  if (module_is_32_bit(all->at[0]) != module_is_32_bit(VECTOR_LAST(*all)))
    return fail(error, "one version is built for 32 bits, and the other for 64");
  // The C API shows variables only in the form of calls to llvm.dbg.declare.
  VECTOR_EACH (module, *all)
    LLVMSetIsNewDbgInfoFormat(*module, false);
  turn_to(code, &versions[VERSION_OLD]);
  if (code->function && !study_functions(code, versions, error))
    return false;
  code->modules = all;
  code->driver->pointer_bytes = module_is_32_bit(all->at[0]) ? 4 : 8;
  if (!driver_find_stubs(code, error))
    return false;
  debug_complete_types(&code->reader);
  if (code->function)
    diff_pair_variables(code, versions);
  if (!driver_plan(code->driver, error))
    return false;
  driver_plan_comparison(code->driver);
  diff_add_code(code, versions);
  return true;
}

bool diff_load(LLVMContextRef context, const struct front_options *options, module_vector *modules,
               struct error *error) {
  struct version_code versions[VERSION_COUNT] = {0};
  struct driver_code code = {.driver = options->driver, .context = context};
  struct front_options mapped = *options;
  mapped.compiler_flags = (string_vector){0};
  VECTOR_EACH (flag, options->compiler_flags)
    VECTOR_PUSH(mapped.compiler_flags, *flag);
  diff_map_file_names(options->inputs.at, &options->driver->types.names, &mapped.compiler_flags);
  bool loaded = true;
  for (enum version which = 0; loaded && which < VERSION_COUNT; which++) {
    loaded = load_version(context, mapped, which, &versions[which], error);
    VECTOR_EACH (module, versions[which].modules)
      VECTOR_PUSH(*modules, *module);
  }
  if (loaded)
    diff_rename_sources(versions);
  loaded = loaded && attach(&code, versions, modules, error);
  type_reader_free(&code.reader);
  VECTOR_FREE(code.stubbed);
  VECTOR_FREE(mapped.compiler_flags);
  for (enum version which = 0; which < VERSION_COUNT; which++) {
    VECTOR_FREE(versions[which].modules);
    VECTOR_FREE(versions[which].variables);
  }
  return loaded;
}
