#include "session/run_files.h"

#include "base/system/file.h"
#include "base/text.h"
#include "command/options.h"
#include "frontends/table.h"
#include "store/reader.h"
#include "store/sources/source.h"

#include <string.h>

// A configuration is not here, since a run stores the options that it held.
static const struct {
  const char *prefix;
  enum dependency_role role;
} file_options[] = {
    {"--suppressions=", DEPENDENCY_SUPPRESSIONS},
    {"--property=", DEPENDENCY_PROPERTY},
    {"--baseline=", DEPENDENCY_BASELINE},
    {"--seeds=", DEPENDENCY_SEED},
    {"--dict=", DEPENDENCY_SEED},
    {"--host-folder=", DEPENDENCY_HOST_FILE},
    {"--native-lib=", DEPENDENCY_LIBRARY},
};

// Of another run, only the part that is used counts, so that a report may be written into it.
static void add_named(dependency_vector *list, struct names *names, enum dependency_role role,
                      const char *value) {
  const char *colon =
      role == DEPENDENCY_HOST_FILE && !file_is_folder(value) ? strrchr(value, ':') : NULL;
  value = colon ? names_intern_span(names, value, (size_t)(colon - value)) : value;
  const char *path = names_adopt(names, file_absolute(value));
  if (role != DEPENDENCY_HOST_FILE && is_run_folder(path))
    path = names_adopt(names, file_join(path, role == DEPENDENCY_SEED ? "tests" : "summary.json"));
  if (file_is_folder(path))
    dependencies_add_folder(list, names, role, path);
  else if (file_is_regular(path))
    dependencies_add_file(list, names, role, path);
}

void run_files_list(string_vector included, string_vector command, dependency_vector *list,
                    struct names *names) {
  struct map listed = {0};
  char *here = file_absolute("");
  VECTOR_EACH (file, included) {
    const char *path = names_adopt(names, file_join(here, *file));
    if (!(*map_slot(&listed, (uintptr_t)path))++)
      dependencies_add_file(
          list, names,
          strstr(file_base_name(path), ".so") ? DEPENDENCY_LIBRARY : DEPENDENCY_PROGRAM, path);
  }
  free(here);
  map_free(&listed);
  for (size_t i = 0; i < command.count && strcmp(command.at[i], "--") != 0; i++)
    for (size_t j = 0; j < COUNT_OF(file_options); j++)
      if (text_starts_with(command.at[i], file_options[j].prefix))
        add_named(list, names, file_options[j].role,
                  command.at[i] + strlen(file_options[j].prefix));
}

static bool is_input(const struct settings *settings, const char *path) {
  VECTOR_EACH (input, settings->operands)
    if (file_is_same(*input, path))
      return true;
  return false;
}

// Folders are left out of the hash, so that it stays the same when the project moves.
uint64_t run_files_hash(uint64_t hash, const struct settings *settings) {
  const struct frontend *frontend = frontend_for(settings->operands);
  string_vector included = {0};
  struct names names = {0};
  if (frontend->list_files)
    frontend->list_files(settings, &included, &names);
  string_vector command = options_lasting(settings);
  dependency_vector list = {0};
  run_files_list(included, command, &list, &names);
  VECTOR_EACH (file, list) {
    const char *name = file->form == DEPENDENCY_FOLDER ? "" : file_base_name(file->path);
    uint64_t parts[] = {hash, file->hash, source_hash_bytes(name, strlen(name))};
    if (!is_input(settings, file->path))
      hash = source_hash_bytes(parts, sizeof parts) | 1;
  }
  VECTOR_FREE(list);
  VECTOR_FREE(command);
  VECTOR_FREE(included);
  names_free(&names);
  return hash;
}

void run_files_tell_place(const struct stored_run *run, struct terminal *messages) {
  if (!run->passed_over)
    return;
  char *text = xformat("%s is not what the run saw, so the project of %s is used", run->passed_over,
                       run->setup.inputs.at[0]);
  terminal_message(messages, STYLE_STRONG, "note", text);
  free(text);
}

void run_files_warn(const struct stored_run *run, enum dependency_role role,
                    const char *consequence, struct terminal *messages) {
  char *change = stored_run_change(run, role);
  if (!change)
    return;
  char *text = xformat("%s since the run, %s", change, consequence);
  terminal_message(messages, STYLE_CAUTION, "warning", text);
  free(text);
  free(change);
}
