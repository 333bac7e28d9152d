// Writes grades.csv, with a row for each submission. Columns may be added at the end.
#include "base/file.h"
#include "base/text.h"
#include "cli/lc3/lc3.h"

#include <jansson.h>
#include <string.h>

// A spreadsheet would run a cell that starts as a formula does, and students choose their names.
static void add_cell(byte_vector *table, const char *text, char after) {
  char *shown = text_escape(text, strlen(text));
  text_append_format(table, "\"%s", *shown && strchr("=+-@", *shown) ? "'" : "");
  for (const char *at = shown; *at; at++)
    text_append_format(table, "%s%c", *at == '"' ? "\"" : "", *at);
  text_append_format(table, "\"%c", after);
  free(shown);
}

static const char *text_in(const json_t *object, const char *key) {
  const char *text = json_string_value(json_object_get(object, key));
  return text ? text : "";
}

static void add_row(byte_vector *table, const char *folder, const struct grade *grade) {
  char *path = xformat("%s/%s/summary.json", folder, grade->name);
  json_t *summary = json_load_file(path, 0, NULL), *finding;
  bool is_complete = json_is_true(json_object_get(summary, "complete"));
  size_t index, errors = 0, warnings = 0;
  byte_vector issues = {0};
  text_append(&issues, "", 0);
  json_array_foreach(json_object_get(summary, "findings"), index, finding) {
    ++*(strcmp(text_in(finding, "level"), "error") == 0 ? &errors : &warnings);
    text_append_format(&issues, "%s%s:%lld", index ? " " : "", text_in(finding, "kind"),
                       json_integer_value(json_object_get(finding, "line")));
  }
  // A run that ends in bad input has found fault with the assignment, and not with the submission.
  const char *result = grade->status == STATUS_BAD_INPUT && !summary ? "invalid"
                       : grade->cause                                ? "ungraded"
                       : errors                                      ? "errors"
                       : !is_complete                                ? "unknown"
                       : warnings                                    ? "warnings"
                                                                     : "correct";
  add_cell(table, grade->name, ',');
  text_append_format(table, "%s,%zu,%zu,%s,%.2f,", result, errors, warnings,
                     is_complete ? "true" : "false", grade->seconds);
  add_cell(table, (const char *)issues.at, ',');
  add_cell(table, grade->cause ? grade->cause : "", '\n');
  VECTOR_FREE(issues);
  json_decref(summary);
  free(path);
}

bool grades_write(const char *folder, const grade_vector *grades, struct error *error) {
  byte_vector table = {0};
  text_append_format(&table, "submission,result,errors,warnings,complete,seconds,issues,cause\n");
  VECTOR_EACH (grade, *grades)
    add_row(&table, folder, grade);
  char *path = file_join(folder, "grades.csv");
  bool written = file_write(path, table.at, table.count, error);
  free(path);
  VECTOR_FREE(table);
  return written;
}
