// Asks frontends/llvm for the program that a session's settings describe.
#include "base/system/file.h"
#include "command/machine.h"
#include "command/options.h"
#include "command/signals.h"
#include "frontends/llvm/compiler/included.h"
#include "languages/llvm/llvm.h"
#include "replay/native.h"

bool llvm_open(struct session *session, struct error *error) {
  const struct settings *settings = session->settings;
  struct pipeline *pipeline = &((struct llvm_run *)session->own)->pipeline;
  VECTOR_EACH (path, settings->native_libraries)
    VECTOR_PUSH(session->libraries, names_adopt(&session->names, file_absolute(*path)));
  // Its calls for input could not be found, so it would run once on nothing and seem safe.
  VECTOR_EACH (path, settings->operands)
    if (file_is_regular(*path) && native_is_stripped_harness(*path) &&
        native_is_machine_code(*path))
      return fail(error,
                  "%s was linked with libtine-replay.a and then stripped, so its calls for "
                  "symbolic input cannot be found; keep its symbols",
                  *path);
  VECTOR_EACH (list, settings->passes)
    if (!pipeline_add(pipeline, *list, error))
      return false;
  if (pipeline->effect > PASS_KEEPS_BRANCHES &&
      !modes_combine(settings_modes(settings) | MODE(BRANCH_PASSES), error))
    return false;
  VECTOR_EACH (pass, pipeline->missing)
    session_warning(session,
                    xformat("%s has left LLVM and has no successor, so it does nothing", *pass));
  return true;
}

struct program *llvm_load(struct session *session, struct terms *terms, byte_vector *copy,
                          struct error *error) {
  struct llvm_run *own = session->own;
  const char *include = names_adopt(&session->names, machine_resource("include"));
  const char *runtime = names_adopt(&session->names, machine_resource("runtime"));
  struct front_options options = {.inputs = session->settings->operands,
                                  .compiler_flags = session->settings->compiler_flags,
                                  .machine_files = &own->machine_files,
                                  .compiler = machine_compiler(),
                                  .include_folder = include,
                                  .runtime_folder = runtime,
                                  .included = &own->included,
                                  .proofs = &own->proofs.paths,
                                  .native_libraries = session->libraries,
                                  .moved = session_move(session),
                                  .entry = session->settings->entry,
                                  .pipeline = &own->pipeline,
                                  .dump = session->settings->dump_ir,
                                  .needs_world = session->surroundings.needs_world,
                                  .stop = session->stop};
  options.task = session->watcher || session->settings->driver.compares ? TASK_NEVER
                 : session->property.text                               ? TASK_WITH_PROPERTY
                                                                        : TASK_IF_IT_LOOKS_SO;
  options.keeps_klee_checks = session->watcher || session->property.text;
  options.has_symbolic_arguments = session->surroundings.has_symbolic_arguments;
  VECTOR_EACH (folder, session->surroundings.folders)
    words_add(&own->host_folders, folder->path);
  options.host_folders = own->host_folders.list;
  options.as_x86 = session->settings->as_x86;
  options.devices = session->settings->devices;
  options.interrupts = session->settings->interrupts;
  // Arguments are meant for a main.
  if (!options.keeps_klee_checks && !session->settings->program_arguments.count)
    options.has_idle_main = &own->has_idle_main;
  options.driver = driven_start(&own->driven, &session->settings->driver);
  options.copy = copy;
  options.note_reading = signals_suspect_again;
  own->front = options;
  signals_suspect(options.inputs);
  struct program *program = front_load(&options, terms, error);
  if (program)
    included_add_libraries(&options);
  signals_suspect((string_vector){0});
  VECTOR_EACH (file, own->included.list)
    VECTOR_PUSH(session->included, *file);
  return program;
}

// It gets this run's driver and arguments, since those give this run's inputs their meaning.
struct program *llvm_load_copy(struct session *session, struct wire copy, struct terms *terms,
                               struct error *error) {
  struct llvm_run *own = session->own;
  bool has_idle_main = false;
  struct front_options options = own->front;
  if (options.driver) {
    options.driver = xcalloc(1, sizeof *options.driver);
    options.driver->options = &session->settings->driver;
    VECTOR_PUSH(own->copies_drivers, options.driver);
  }
  options.has_idle_main = options.has_idle_main ? &has_idle_main : NULL;
  options.pipeline = &(struct pipeline){0};
  options.dump = NULL;
  options.stop = NULL;
  options.copy = NULL;
  options.included = options.proofs = options.machine_files = NULL;
  options.from_copy = &copy;
  return front_load(&options, terms, error);
}

void llvm_list_files(const struct settings *settings, string_vector *files, struct names *names) {
  struct words included = {0};
  char *include = machine_resource("include"), *runtime = machine_resource("runtime");
  included_add_all(&(struct front_options){.inputs = settings->operands,
                                           .compiler_flags = settings->compiler_flags,
                                           .native_libraries = settings->native_libraries,
                                           .compiler = machine_compiler(),
                                           .include_folder = include,
                                           .runtime_folder = runtime,
                                           .included = &included});
  VECTOR_EACH (file, included.list)
    VECTOR_PUSH(*files, names_intern(names, *file));
  words_free(&included);
  free(include);
  free(runtime);
}
