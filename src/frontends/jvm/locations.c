// Finds the source file of a class, and makes the locations of its code.
#include "base/system/file.h"
#include "base/text.h"
#include "frontends/jvm/linkage.h"

#include <string.h>

const char *method_shown_name(struct classes *classes, const struct member *method) {
  const char *name = method->name + (text_starts_with(method->name, "real$") ? strlen("real$") : 0);
  return names_adopt(&classes->names,
                     xformat("%s.%s", class_shown_name(classes, method->owner->name), name));
}

static bool ends_with_path(const char *path, const char *end) {
  return file_has_suffix(path, end) &&
         (strlen(path) == strlen(end) || path[strlen(path) - strlen(end) - 1] == '/');
}

// A file need not lie in its package's folder.
static char *find_source(const struct jvm_task *task, const struct class *class, const char *path) {
  const char *const ends[] = {path, file_base_name(path)};
  for (size_t i = 0; i < COUNT_OF(ends); i++)
    VECTOR_EACH (source, class->is_old ? task->old_sources : task->sources)
      if (ends_with_path(*source, ends[i]))
        return xstrdup(*source);
  VECTOR_EACH (root, task->source_roots) {
    char *file = file_join(*root, path);
    if (file_is_regular(file))
      return file;
    free(file);
  }
  return xstrdup(path);
}

static const char *source_of(struct linkage *linkage, const struct class *class) {
  uint64_t *known = map_slot(&linkage->files, (uintptr_t)class);
  if (*known)
    return (const char *)*known;
  const char *own = file_base_name(class->name),
             *file = class_attribute_text(class, &linkage->classes->names, class->attributes,
                                          "SourceFile");
  char *path =
      file ? xformat("%.*s%s", (int)(own - class->name), class->name, file_base_name(file))
           : xformat("%.*s.java", (int)(own - class->name + strcspn(own, "$")), class->name);
  *known = (uintptr_t)names_adopt(
      &linkage->program->names,
      class->origin == FROM_USER ? find_source(linkage->task, class, path) : xstrdup(path));
  free(path);
  return (const char *)*known;
}

uint32_t linkage_location(struct linkage *linkage, const struct member *method, uint32_t line,
                          bool is_hidden) {
  struct program *program = linkage->program;
  const struct function *function = program_find_function(program, method->number);
  if (method->owner->origin == FROM_TINE) // a stack trace has no such frames on the JVM
    return 0;
  is_hidden &= !function->in_runtime;
  uint64_t *known =
      map_slot(&linkage->locations, (uint64_t)method->number << 32 | line << 1 | is_hidden);
  if (!*known) {
    *known = program->locations.count;
    VECTOR_PUSH(program->locations,
                (struct location){.file = source_of(linkage, method->home),
                                  .directory = names_intern(&program->names, ""),
                                  .function = function->name,
                                  .line = line,
                                  .in_runtime = function->in_runtime,
                                  .is_out_of_focus = is_hidden});
  }
  return (uint32_t)*known;
}
