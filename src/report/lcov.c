#include "report/lcov.h"

#include "base/text.h"
#include "store/sources/module_place.h"

#include <string.h>

static void append_function(byte_vector *text, const char *key, uint32_t number, const char *name) {
  char *visible = text_escape(name, strlen(name));
  text_append_format(text, "%s:%u,%s\n", key, number, visible);
  free(visible);
}

// A function is at its first line that has code.
static void append_functions(const struct covered_file *file, byte_vector *text) {
  struct map is_covered = {0}; // by the addresses of their names, which are interned
  string_vector names = {0};
  VECTOR_EACH (line, file->lines) {
    if (!*line->function)
      continue;
    if (!map_find(&is_covered, (uintptr_t)line->function)) {
      append_function(text, "FN", line->line, line->function);
      VECTOR_PUSH(names, line->function);
    }
    *map_slot(&is_covered, (uintptr_t)line->function) |= line->reach.covered;
  }
  size_t covered = 0;
  VECTOR_EACH (name, names) {
    uint32_t count = (uint32_t)map_get(&is_covered, (uintptr_t)*name);
    append_function(text, "FNDA", count, *name);
    covered += count;
  }
  text_append_format(text, "FNF:%zu\nFNH:%zu\n", names.count, covered);
  VECTOR_FREE(names);
  map_free(&is_covered);
}

static void append_branches(const struct covered_file *file, byte_vector *text) {
  size_t covered = 0;
  const struct line_record *line = file->lines.at;
  VECTOR_EACH (branch, file->branches) {
    while (line->line < branch->line)
      line++;
    const char *taken = branch->reach.covered ? "1" : line->reach.covered ? "0" : "-";
    text_append_format(text, "BRDA:%u,%u,%u,%s\n", branch->line, branch->ordinal, branch->side,
                       taken);
    covered += branch->reach.covered;
  }
  text_append_format(text, "BRF:%zu\nBRH:%zu\n", file->branches.count, covered);
}

static void append_lines(const struct covered_file *file, byte_vector *text) {
  size_t covered = 0;
  VECTOR_EACH (line, file->lines) {
    text_append_format(text, "DA:%u,%d\n", line->line, line->reach.covered);
    covered += line->reach.covered;
  }
  text_append_format(text, "LF:%zu\nLH:%zu\n", file->lines.count, covered);
}

bool lcov_can_name(const char *path) { return !strpbrk(path, "\r\n"); }

void lcov_write(const struct report *report, byte_vector *text) {
  VECTOR_EACH (file, report->files) {
    if (!lcov_can_name(file->path) || file_is_module(file->path))
      continue;
    text_append_format(text, "TN:\nSF:%s\n", file->path);
    append_functions(file, text);
    append_branches(file, text);
    append_lines(file, text);
    text_append_format(text, "end_of_record\n");
  }
}
