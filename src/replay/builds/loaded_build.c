#include "replay/builds/loaded_build.h"

#include "base/system/file.h"
#include "command/machine.h"
#include "command/options.h"
#include "command/signals.h"
#include "frontends/llvm/compiler/words.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static bool enter_folder(const char *path, struct error *error) {
  return chdir(path) == 0 || fail(error, "cannot go to %s: %s", path, strerror(errno));
}

static const char *attribute_for(const char *sanitizers) {
  return !sanitizers                     ? NULL
         : strstr(sanitizers, "address") ? "sanitize_address"
         : strstr(sanitizers, "memory")  ? "sanitize_memory"
         : strstr(sanitizers, "thread")  ? "sanitize_thread"
                                         : NULL;
}

// The faulty instruction may be in a system header, below the finding's place. A local whose scope
// has ended may belong to any caller.
static void add_sites(check_site_vector *sites, const struct finding_record *finding) {
  VECTOR_PUSH(*sites, (struct check_site){finding->kind, finding->place.line});
  for (size_t depth = 0; depth < finding->stack_count; depth++) {
    const struct stack_entry *frame = &finding->stack[depth];
    if (frame->place.line && !frame->in_runtime)
      VECTOR_PUSH(*sites, (struct check_site){finding->kind, frame->place.line});
    if (!frame->in_runtime && frame->place.line == finding->place.line &&
        finding->kind != FINDING_USE_AFTER_RETURN)
      break;
  }
}

static check_site_vector find_sites(const struct stored_run *run, enum inserted_checks inserted) {
  check_site_vector sites = {0};
  VECTOR_EACH (finding, run->findings)
    if (inserted == INSERT_OPERATION_CHECKS || finding_library_call(&finding->record) ||
        finding->record.kind == FINDING_USE_AFTER_RETURN ||
        finding->record.kind == FINDING_INVALID_POINTER_PAIR)
      add_sites(&sites, &finding->record);
  // A fault that the run kept quiet about may be anywhere.
  for (enum finding_kind kind = 0; kind < CORE_KIND_COUNT; kind++)
    if (inserted == INSERT_OPERATION_CHECKS && finding_kind_goes_on(kind) &&
        setup_silences(&run->setup, kind))
      VECTOR_PUSH(sites, (struct check_site){kind, 0});
  return sites;
}

bool loaded_write_bitcode(const struct builder *builder, const char *sanitizers,
                          enum inserted_checks inserted, const char *const *flags, const char *path,
                          struct native_needs *needs, struct error *error) {
  const struct run_setup *setup = &builder->run->setup;
  string_vector words = {0};
  VECTOR_EACH (option, setup->driver_options)
    VECTOR_PUSH(words, *option);
  VECTOR_PUSH(words, NULL);
  struct settings settings;
  struct driver driver = {.options = &settings.driver};
  char *include = machine_resource("include"), *runtime = machine_resource("runtime");
  struct words machine_files = {0}; // which are linked as they are
  struct front_options options = {
      .machine_files = &machine_files,
      .native_libraries = setup->native_libraries,
      .compiler = machine_compiler(),
      .directory = file_is_folder(setup->directory) ? setup->directory : NULL,
      .include_folder = include,
      .runtime_folder = runtime,
      .entry = setup->entry,
      .moved = setup->moved,
      .keeps_sanitizers = sanitizers && sanitizers == builder->chosen_sanitizers,
      .driver = setup->driver_options.count ? &driver : NULL,
      .stop = builder->sandbox->stop};
  for (size_t i = 0; i < setup->inputs.count; i++)
    VECTOR_PUSH(options.inputs, setup_input_as_typed(setup, i));
  VECTOR_EACH (flag, setup->compiler_flags)
    VECTOR_PUSH(options.compiler_flags, *flag);
  for (; *flags; flags++)
    VECTOR_PUSH(options.compiler_flags, *flags);
  struct native_module_options native = {attribute_for(sanitizers), inserted,
                                         find_sites(builder->run, inserted)};
  // Inputs are named from the run's own folder, since __FILE__ shows the name.
  char *home = options.directory ? file_absolute("") : NULL;
  signals_suspect(options.inputs);
  bool written = options_parse(COMMAND_RUN, (char **)words.at, &settings, error) &&
                 (!home || enter_folder(options.directory, error)) &&
                 native_module_write(&options, &native, path, needs, error);
  signals_suspect((string_vector){0});
  written = (!home || enter_folder(home, error)) && written;
  free(home);
  VECTOR_FREE(native.sites);
  VECTOR_FREE(options.inputs);
  VECTOR_FREE(options.compiler_flags);
  words_free(&machine_files);
  free(include);
  free(runtime);
  driver_free(&driver);
  settings_free(&settings);
  VECTOR_FREE(words);
  return written;
}
