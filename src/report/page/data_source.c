// The page's source files, with their coverage.
#include "base/system/file.h"
#include "base/text.h"
#include "frontends/x86/image/disassembly.h"
#include "report/page/data.h"
#include "store/files/summary.h"
#include "store/sources/module_place.h"

#include <string.h>

enum { MAX_LINE_BYTES = 2000 };

static json_t *line_of(const uint8_t *line, size_t length) {
  size_t kept = min_u64(length, MAX_LINE_BYTES);
  while (kept && kept < length && (line[kept] & 0xC0) == 0x80)
    kept--;
  byte_vector text = {0};
  for (size_t start = 0; start < kept;) {
    const uint8_t *tab = memchr(line + start, '\t', kept - start);
    size_t end = tab ? (size_t)(tab - line) : kept;
    char *visible = text_escape(line + start, end - start);
    text_append(&text, visible, strlen(visible));
    text_append(&text, "\t", tab != NULL);
    free(visible);
    start = end + 1;
  }
  text_append_format(&text, "%s", kept < length ? "…" : "");
  json_t *string = json_string((const char *)text.at);
  VECTOR_FREE(text);
  return string;
}

json_t *data_lines(struct bytes text) {
  json_t *lines = json_array();
  for (size_t start = 0; start < text.count;) {
    const uint8_t *newline = memchr(text.at + start, '\n', text.count - start);
    size_t end = newline ? (size_t)(newline - text.at) : text.count;
    bool has_return = newline && end > start && text.at[end - 1] == '\r';
    json_array_append_new(lines, line_of(text.at + start, end - start - has_return));
    start = end + 1;
  }
  return lines;
}

static json_t *name_of(const struct page_data *data, const char *path) {
  char *name = place_path("", report_short_path(data->report, path));
  json_t *string = summary_string(name);
  free(name);
  return string;
}

json_t *data_place(struct page_data *data, const struct place *place, bool in_runtime) {
  json_t *object = json_pack("{so}", "function", summary_string(place->function));
  if (in_runtime)
    json_object_set_new(object, "library", json_true());
  if (in_runtime || !*place->file)
    return object;
  const char *path = report_path(data->report, place->file, place->directory);
  uint32_t number = report_file_number(data->report, path);
  if (number)
    json_object_set_new(object, "source", json_integer(number));
  else
    json_object_set_new(object, "file", name_of(data, path));
  json_object_set_new(object, "line", json_integer(place->line));
  if (file_is_module(place->file))
    json_object_set_new(object, "isAddress", json_true());
  return object;
}

// Each routine that has a record, as its name and a list of [address, text].
static json_t *routines_of(const struct covered_file *file) {
  char *path = place_path("", file->path);
  struct image *image = disassembly_open(path);
  json_t *routines = image ? json_array() : NULL, *instructions = NULL;
  struct map listed = {0};
  const char *name = NULL;
  for (size_t i = 0; image && i < file->lines.count; i++) {
    const struct line_record *line = &file->lines.at[i];
    if (map_find(&listed, line->line))
      continue;
    if (line->function != name) {
      name = line->function;
      instructions = json_array();
      json_array_append_new(routines, json_pack("{so so}", "name", summary_string(name),
                                                "instructions", instructions));
    }
    u32_vector addresses = {0};
    disassembly_list_routine(image, line->line, &addresses);
    VECTOR_EACH (address, addresses) {
      char *text = disassembly_text(image, *address);
      if (*address && !(*map_slot(&listed, *address))++)
        json_array_append_new(instructions, json_pack("[Is]", (json_int_t)*address, text));
      free(text);
    }
    VECTOR_FREE(addresses);
  }
  map_free(&listed);
  disassembly_close(image);
  free(path);
  return routines;
}

// Text that has changed is not shown, since the marks would be on the wrong lines.
static void add_text(json_t *object, const struct covered_file *file) {
  uint64_t hash = covered_file_hash(file);
  byte_vector contents = {0};
  struct error ignored;
  bool is_same = hash && hash == file->hash;
  if (is_same && file_is_module(file->path)) {
    json_object_set_new(object, "routines", routines_of(file));
  } else if (is_same && file_read_text(file->path, &contents, &ignored)) {
    json_object_set_new(object, "text", data_lines((struct bytes){contents.at, contents.count}));
  } else {
    json_object_set_new(object, "changed", json_boolean(hash && file->hash));
  }
  VECTOR_FREE(contents);
}

// What was not covered has neither `seconds` nor `test`.
static json_t *with_reach(struct page_data *data, json_t *object, struct reach reach) {
  if (reach.covered) {
    json_object_set_new(object, "seconds", json_real(reach.seconds));
    json_object_set_new(object, "test", json_integer(data_test(data, reach.test)));
  }
  return object;
}

static json_t *file_of(struct page_data *data, const struct covered_file *file) {
  json_t *lines = json_array(), *branches = json_array();
  VECTOR_EACH (line, file->lines)
    json_array_append_new(
        lines, with_reach(data, json_pack("{sI}", "line", (json_int_t)line->line), line->reach));
  VECTOR_EACH (branch, file->branches) {
    json_t *side = json_pack("{sI sI sI sI}", "line", (json_int_t)branch->line, "column",
                             (json_int_t)branch->column, "ordinal", (json_int_t)branch->ordinal,
                             "target", (json_int_t)branch->target_line);
    json_array_append_new(branches, with_reach(data, side, branch->reach));
  }
  json_t *object = json_pack("{so so so}", "name", name_of(data, file->path), "lines", lines,
                             "branches", branches);
  if (file_is_module(file->path))
    json_object_set_new(object, "isModule", json_true());
  add_text(object, file);
  return object;
}

json_t *data_files(struct page_data *data) {
  json_t *files = json_array();
  VECTOR_EACH (file, data->report->files)
    json_array_append_new(files, file_of(data, file));
  return files;
}
