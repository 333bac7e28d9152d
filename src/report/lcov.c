#include "report/lcov.h"

#include "base/text.h"

#include <string.h>

struct function {
  char *name;
  uint32_t line; // its first that has code
  bool covered;
};

static void append_functions(const struct covered_file *file, byte_vector *text) {
  VECTOR(struct function) functions = {0};
  struct map numbers = {0}; // by the addresses of their names, which are interned
  VECTOR_EACH (line, file->lines) {
    if (!*line->function)
      continue;
    uint64_t *number = map_slot(&numbers, (uintptr_t)line->function);
    if (!*number) {
      char *name = text_escape(line->function, strlen(line->function));
      VECTOR_PUSH(functions, (struct function){.name = name, .line = line->line});
      *number = functions.count;
    }
    functions.at[*number - 1].covered |= line->reach.covered;
  }
  size_t covered = 0;
  VECTOR_EACH (function, functions)
    text_append_format(text, "FN:%u,%s\n", function->line, function->name);
  VECTOR_EACH (function, functions) {
    text_append_format(text, "FNDA:%d,%s\n", function->covered, function->name);
    covered += function->covered;
    free(function->name);
  }
  text_append_format(text, "FNF:%zu\nFNH:%zu\n", functions.count, covered);
  VECTOR_FREE(functions);
  map_free(&numbers);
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
    if (!lcov_can_name(file->path))
      continue;
    text_append_format(text, "TN:\nSF:%s\n", file->path);
    append_functions(file, text);
    append_branches(file, text);
    append_lines(file, text);
    text_append_format(text, "end_of_record\n");
  }
}
