#include "session/surroundings.h"

#include "base/system/file.h"
#include "base/text.h"
#include "store/invocation.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static bool set_variable(string_vector *variables, const char *variable, struct error *error) {
  size_t length = strcspn(variable, "=");
  if (!length || !variable[length])
    return fail(error, "--env takes NAME=VALUE, not '%s'", variable);
  VECTOR_EACH (earlier, *variables)
    if (strncmp(*earlier, variable, length + 1) == 0) {
      *earlier = variable;
      return true;
    }
  VECTOR_PUSH(*variables, variable);
  return true;
}

static bool add_folder(struct surroundings *surroundings, const char *option, struct error *error) {
  const char *colon = file_is_folder(option) ? NULL : strrchr(option, ':');
  if (colon && (colon == option || !colon[1]))
    return fail(error, "--host-folder takes DIR or DIR:GUEST_PATH, not '%s'", option);
  const char *named = names_intern_span(&surroundings->names, option,
                                        colon ? (size_t)(colon - option) : strlen(option));
  if (access(named, R_OK) != 0)
    return fail(error, "cannot read the --host-folder %s: %s", named, strerror(errno));
  if (!file_is_folder(named))
    return fail(error, "--host-folder needs a folder, and %s is none", named);
  char *absolute = file_absolute(named);
  const char *path = names_intern(&surroundings->names, absolute);
  free(absolute);
  VECTOR_PUSH(surroundings->folders, (struct host_folder){path, colon ? colon + 1 : path});
  return true;
}

bool surroundings_read(const struct settings *settings, struct surroundings *surroundings,
                       struct error *error) {
  *surroundings = (struct surroundings){0};
  VECTOR_PUSH(surroundings->variables, "PATH=/usr/bin:/bin");
  VECTOR_EACH (variable, settings->environment)
    if (!set_variable(&surroundings->variables, *variable, error))
      return false;
  VECTOR_EACH (folder, settings->host_folders)
    if (!add_folder(surroundings, *folder, error))
      return false;
  bool has_options;
  if (!invocation_check(settings->program_arguments, &has_options, error))
    return false;
  VECTOR_EACH (word, settings->program_arguments)
    surroundings->has_symbolic_arguments |=
        **word == '-' && text_starts_with(*word + strspn(*word, "-"), "sym-arg");
  surroundings->needs_world = has_options || surroundings->folders.count;
  return true;
}

void surroundings_free(struct surroundings *surroundings) {
  VECTOR_FREE(surroundings->variables);
  VECTOR_FREE(surroundings->folders);
  names_free(&surroundings->names);
}
