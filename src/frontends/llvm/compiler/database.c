// Reads compile_commands.json.
#include "frontends/llvm/compiler/database.h"

#include "base/system/file.h"
#include "base/text.h"
#include "frontends/llvm/compiler/flags.h"
#include "frontends/llvm/compiler/foreign.h"

#include <jansson.h>
#include <string.h>

static const char *text_field(const json_t *object, const char *name) {
  return json_string_value(json_object_get(object, name));
}

static bool read_command(const json_t *object, struct words *command) {
  const json_t *arguments = json_object_get(object, "arguments");
  for (size_t i = 0; i < json_array_size(arguments); i++) {
    const char *word = json_string_value(json_array_get(arguments, i));
    if (!word)
      return false;
    words_add(command, word);
  }
  if (!arguments && text_field(object, "command"))
    words_split(command, text_field(object, "command"));
  return command->list.count > 0;
}

// The compiler's name, and any launcher before it, pass for inputs, which are not used.
static bool add_entry(struct database *database, const json_t *object, const char *listed_in,
                      const struct words *command, struct error *error) {
  struct database_entry entry = {.directory =
                                     file_beside(listed_in, text_field(object, "directory")),
                                 .file = xstrdup(text_field(object, "file"))};
  char *path = file_join(entry.directory, entry.file);
  entry.path = realpath(path, NULL);
  bool ok =
      (entry.path || fail(error, "%s is listed but missing; build the project first", path)) &&
      request_parse(&entry.request, &command->list, entry.directory, error);
  entry.foreign_word = ok ? foreign_word(&entry.request) : NULL;
  free(path);
  VECTOR_PUSH(database->entries, entry);
  return ok;
}

static void free_entry(struct database_entry *entry) {
  free(entry->directory);
  free(entry->file);
  free(entry->path);
  request_free(&entry->request);
}

static const struct database_entry *find_real(const struct database *database, const char *path) {
  VECTOR_EACH (entry, database->entries)
    if (path && strcmp(entry->path, path) == 0)
      return entry;
  return NULL;
}

static bool read_entry(struct database *database, const json_t *object, const char *path,
                       struct error *error) {
  struct words command = {0};
  bool ok =
      (text_field(object, "directory") && text_field(object, "file") &&
       read_command(object, &command)) ||
      fail(error, "%s has an entry without a directory, a file, and a command or arguments", path);
  if (ok && source_language_of(text_field(object, "file"))) {
    ok = add_entry(database, object, path, &command, error);
    struct database_entry *added = &VECTOR_LAST(database->entries);
    if (ok && (added->request.has_header || find_real(database, added->path) != added))
      free_entry(&VECTOR_POP(database->entries));
  }
  words_free(&command);
  return ok;
}

bool database_load(struct database *database, const char *path, struct folder_move moved,
                   struct error *error) {
  byte_vector text = {0};
  bool ok = file_read_text(path, &text, error);
  if (ok && moved.from) {
    char *relocated = relocate_words(moved, (const char *)text.at);
    text.count = 0;
    text_append(&text, relocated, strlen(relocated));
    free(relocated);
  }
  json_error_t cause;
  json_t *list = ok ? json_loadb((const char *)text.at, text.count, 0, &cause) : NULL;
  VECTOR_FREE(text);
  if (ok && !list)
    return fail(error, "%s:%d is not valid JSON (%s)", path, cause.line, cause.text);
  size_t before = database->entries.count;
  for (size_t i = 0; ok && i < json_array_size(list); i++)
    ok = read_entry(database, json_array_get(list, i), path, error);
  json_decref(list);
  return ok && (database->entries.count > before ||
                fail(error, "%s is not a compilation database that lists C or C++ files", path));
}

const struct database_entry *database_find(const struct database *database, const char *path) {
  char *real = realpath(path, NULL);
  const struct database_entry *found = find_real(database, real);
  free(real);
  return found;
}

void database_free(struct database *database) {
  VECTOR_EACH (entry, database->entries)
    free_entry(entry);
  VECTOR_FREE(database->entries);
}
