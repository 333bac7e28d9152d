// Places in machine code that has no source. The file of one is its module's name and a suffix, and
// its line is its address in that module, as objdump shows it.
#pragma once
#include "base/alloc.h"
#include "base/system/file.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#define MODULE_SUFFIX "+"

static inline bool file_is_module(const char *file) {
  return file_has_suffix(file, MODULE_SUFFIX) && !file_has_suffix(file, ".c++") &&
         !file_has_suffix(file, ".h++");
}

// For printf, to give "a.c:12" or "sed+0x10ed". The words last until the end of their block.
#define PLACE_FORMAT "%s%s"
#define PLACE_WORDS(file, line) (file), place_ending((file), (line), (char[PLACE_ENDING_BYTES]){0})

enum { PLACE_ENDING_BYTES = sizeof ":4294967295" };

static inline const char *place_ending(const char *file, uint32_t line, char *room) {
  snprintf(room, PLACE_ENDING_BYTES, file_is_module(file) ? "0x%x" : ":%u", line);
  return room;
}

// The file on the disk that a place's file stands for, for the caller to free.
static inline char *place_path(const char *directory, const char *file) {
  char *path = file_join(directory, file);
  if (file_is_module(path))
    path[strlen(path) - strlen(MODULE_SUFFIX)] = 0;
  return path;
}

// Reads "sed+0x10ed", or "0x10ed" alone. Returns the module's name or "", for the caller to free;
// or NULL if the text is neither.
static inline char *place_read_address(const char *text, uint32_t *address) {
  const char *suffix = strrchr(text, *MODULE_SUFFIX), *number = suffix ? suffix + 1 : text;
  if (strncmp(number, "0x", 2) != 0 || !isxdigit((unsigned char)number[2]))
    return NULL;
  char *end;
  unsigned long long value = strtoull(number, &end, 16);
  if (*end || !value || value > UINT32_MAX)
    return NULL;
  *address = (uint32_t)value;
  return xformat("%.*s", suffix ? (int)(suffix - text) : 0, text);
}
