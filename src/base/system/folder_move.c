#include "base/system/folder_move.h"

#include "base/text.h"

#include <string.h>

bool path_is_within(const char *path, const char *folder) {
  size_t length = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
  return strncmp(path, folder, length) == 0 && (!path[length] || path[length] == '/');
}

static bool starts_with_folder(const char *text, const char *folder) {
  return text_starts_with(text, folder) && strchr("/\"'\\:=, \t\n", text[strlen(folder)]);
}

// When a project moves into a folder of its own, a path below that one has moved already.
static bool has_arrived(struct folder_move move, const char *text) {
  return strlen(move.to) > strlen(move.from) && starts_with_folder(text, move.to);
}

char *relocate_path(struct folder_move move, const char *path) {
  return move.from && path_is_within(path, move.from) && !has_arrived(move, path)
             ? xformat("%s%s", move.to, path + strlen(move.from))
             : xstrdup(path);
}

// Where the text before `at` that has none of the separators starts.
static const char *start_of(const char *text, const char *at, const char *separators) {
  while (at > text && !strchr(separators, at[-1]))
    at--;
  return at;
}

static bool path_can_start(const char *text, const char *at) {
  const char *word = start_of(text, at, " \t\n,"), *part = start_of(text, at, " \t\n,\"'=:");
  word += strspn(word, "\"'");
  if (text_starts_with(word, "-D") || text_starts_with(word, "--cflag=-D"))
    return false;
  return part == at || (strchr("-@", *part) && !memchr(part, '/', (size_t)(at - part)));
}

char *relocate_words(struct folder_move move, const char *text) {
  byte_vector result = {0};
  const char *rest = text;
  for (const char *at; move.from && (at = strstr(rest, move.from));) {
    bool moves =
        starts_with_folder(at, move.from) && path_can_start(text, at) && !has_arrived(move, at);
    text_append_format(&result, "%.*s%s", (int)(at - rest), rest, moves ? move.to : move.from);
    rest = at + strlen(move.from);
  }
  text_append(&result, rest, strlen(rest));
  return text_take(&result);
}
