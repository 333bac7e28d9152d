// Writes grades.csv, with a row for each submission. Columns may be added at the end.
#include "base/system/file.h"
#include "base/text.h"
#include "languages/lc3/lc3.h"
#include "report/csv.h"

#include <jansson.h>
#include <string.h>

static void add_cell(byte_vector *table, const char *text, char after) {
  csv_append_text(table, text);
  text_append(table, &after, 1);
}

static const char *text_in(const json_t *object, const char *key) {
  const char *text = json_string_value(json_object_get(object, key));
  return text ? text : "";
}

static const char *result_of(const struct grade *grade, size_t errors, size_t warnings,
                             bool is_complete) {
  if (grade->cause)
    return grade->is_skipped ? "skipped" : grade->is_invalid ? "invalid" : "ungraded";
  if (errors)
    return "errors";
  if (!is_complete)
    return "unknown";
  return grade->unchecked ? "unchecked" : warnings ? "warnings" : "correct";
}

static void add_row(byte_vector *table, const char *folder, struct grade *grade) {
  char *path = xformat("%s/%s/summary.json", folder, grade->name);
  json_t *summary = grade->is_skipped ? NULL : json_load_file(path, 0, NULL), *finding;
  bool is_complete = json_is_true(json_object_get(summary, "complete"));
  size_t index, errors = 0, warnings = 0;
  byte_vector issues = {0};
  text_append(&issues, "", 0);
  json_array_foreach(json_object_get(summary, "findings"), index, finding) {
    ++*(strcmp(text_in(finding, "level"), "error") == 0 ? &errors : &warnings);
    text_append_format(&issues, "%s%s:%lld", index ? " " : "", text_in(finding, "kind"),
                       json_integer_value(json_object_get(finding, "line")));
  }
  if (!summary && !grade->cause) {
    grade->status = STATUS_TINE_FAILED;
    grade->cause = xformat("cannot read %s", path);
  }
  const char *result = result_of(grade, errors, warnings, is_complete);
  add_cell(table, grade->name, ',');
  text_append_format(table, "%s,%zu,%zu,%s,%.2f,", result, errors, warnings,
                     is_complete ? "true" : "false", grade->seconds);
  add_cell(table, (const char *)issues.at, ',');
  add_cell(table, grade->cause ? grade->cause : grade->unchecked ? grade->unchecked : "", '\n');
  VECTOR_FREE(issues);
  json_decref(summary);
  free(path);
}

bool grades_write(const char *folder, grade_vector *grades, struct error *error) {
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
