#include "frontends/llvm/compiler/included.h"

#include "base/system/file.h"
#include "base/text.h"
#include "frontends/elf/elf.h"
#include "frontends/elf/libraries.h"
#include "frontends/llvm/compiler/compile.h"
#include "frontends/llvm/compiler/flags.h"

#include <elf.h>
#include <sys/mman.h>
#include <unistd.h>

// The compiler inherits the descriptor, so no file is left behind if we are killed.
int included_request(const struct front_options *options, struct words *line) {
  int list = options->included ? memfd_create("included", 0) : -1;
  if (list >= 0)
    WORDS_ADD(line, "-Xclang", "-dependency-file", "-Xclang",
              names_adopt(&line->names, xformat("/proc/self/fd/%d", list)), "-Xclang", "-MT",
              "-Xclang", "program", "-Xclang", "-sys-header-deps");
  return list;
}

static void add_file(const struct front_options *options, const char *directory, const char *name) {
  if (FLAG_IS(name, "/usr/include/*", "*/lib/clang/*", "*/lib/gcc/*") ||
      path_is_within(name, options->include_folder))
    return;
  char *path = file_join(directory, name);
  words_add(options->included, path);
  free(path);
}

// The list is a rule for make: a target, and then names in which a space, # and $ are escaped.
static void add_prerequisites(const struct front_options *options, const char *directory,
                              const char *rule) {
  byte_vector name = {0};
  for (const char *at = strchrnul(rule, ' '); *at; at++) {
    bool is_escape = (*at == '\\' && at[1] && strchr(" #", at[1])) || text_starts_with(at, "$$");
    at += is_escape || text_starts_with(at, "\\\n");
    if (is_escape || !strchr(" \n", *at)) {
      text_append(&name, at, 1);
    } else if (name.count) {
      add_file(options, directory, (const char *)name.at);
      name.count = 0;
    }
  }
  VECTOR_FREE(name);
}

void included_collect(const struct front_options *options, const struct database_entry *entry,
                      int list) {
  if (list < 0)
    return;
  const char *directory = entry ? entry->directory : "";
  byte_vector rule = {0};
  while (file_read_some(list, &rule) > 0)
    continue;
  close(list);
  text_append(&rule, "\n", 1);
  add_prerequisites(options, directory, (const char *)rule.at);
  VECTOR_FREE(rule);

  struct words flags = {0};
  VECTOR_EACH (flag, options->compiler_flags)
    words_expand(&flags, *flag, directory, &(struct error){""});
  VECTOR_EACH (file, flags.response_files)
    add_file(options, directory, *file);
  for (size_t i = 0; entry && i < entry->request.given.response_files.count; i++)
    add_file(options, directory, entry->request.given.response_files.at[i]);
  words_free(&flags);
}

static void add_needed(const struct front_options *options, const char *path, struct words *found) {
  byte_vector contents = {0};
  string_vector needed = {0};
  bool is_read = file_is_regular(path) && file_read(path, &contents, &(struct error){""});
  struct span file = {contents.at, contents.count};
  if (is_read && elf_kind_of(file))
    elf_find_dynamic_strings(file, DT_NEEDED, &needed);
  VECTOR_EACH (name, needed) {
    char *library = library_find(path, file, *name, options->moved);
    if (library)
      words_add_once(found, library);
    free(library);
  }
  VECTOR_FREE(needed);
  VECTOR_FREE(contents);
}

void included_add_libraries(const struct front_options *options) {
  struct words found = {0};
  VECTOR_EACH (input, options->inputs)
    if (!source_language_of(*input) && !FLAG_IS(*input, "*.bc", "*.ll", "*.json"))
      add_needed(options, *input, &found);
  VECTOR_EACH (library, options->native_libraries)
    add_needed(options, *library, &found);
  for (size_t i = 0; i < found.list.count; i++) {
    words_add(options->included, found.list.at[i]);
    add_needed(options, found.list.at[i], &found);
  }
  words_free(&found);
}

static void add_source(const struct front_options *options, const char *path,
                       const struct database_entry *entry) {
  struct compiled compiled = {0};
  compile_source(options, path, entry, &compiled, &(struct error){""});
  VECTOR_FREE(compiled.bitcode);
}

void included_add_all(const struct front_options *options) {
  struct front_options preprocessing = *options;
  preprocessing.compiler_flags = (string_vector){0};
  VECTOR_EACH (flag, options->compiler_flags)
    VECTOR_PUSH(preprocessing.compiler_flags, *flag);
  VECTOR_PUSH(preprocessing.compiler_flags, "-E");
  VECTOR_PUSH(preprocessing.compiler_flags, "-w");
  struct database database = {0};
  VECTOR_EACH (input, options->inputs)
    if (FLAG_IS(*input, "*.json"))
      database_load(&database, *input, options->moved, &(struct error){""});
  VECTOR_EACH (input, options->inputs)
    if (FLAG_IS(*input, "*.c", "*.cc", "*.c[p+x][p+x]", "*.C") && file_is_regular(*input) &&
        !database_find(&database, *input))
      add_source(&preprocessing, *input, NULL);
  VECTOR_EACH (entry, database.entries)
    if (entry->path)
      add_source(&preprocessing, entry->path, entry);
  included_add_libraries(options);
  database_free(&database);
  VECTOR_FREE(preprocessing.compiler_flags);
}
