// Writes summary.json. Keys may be added within a format; none is removed or changes its meaning.
#include "store/files/summary.h"

#include "base/system/file.h"
#include "base/text.h"
#include "store/sources/module_place.h"

#include <string.h>

enum { SUMMARY_FORMAT = 1 };

json_t *summary_string(const char *text) {
  char *escaped = text_escape(text, strlen(text));
  json_t *value = json_string(escaped);
  free(escaped);
  return value;
}

static void set_text(json_t *object, const char *key, const char *text) {
  if (text)
    json_object_set_new(object, key, summary_string(text));
}

static void set_number(json_t *object, const char *key, uint64_t number) {
  json_object_set_new(object, key, json_integer((json_int_t)number));
}

static void set_place(json_t *object, const struct place *place) {
  set_text(object, "file", place->file);
  set_number(object, "line", place->line);
  set_number(object, "column", place->column);
  if (place->file && file_is_module(place->file)) {
    char *address = xformat(PLACE_FORMAT, PLACE_WORDS(place->file, place->line));
    set_text(object, "address", address);
    free(address);
  }
  set_text(object, "function", place->function);
}

void summary_add_note(json_t *finding, const struct note *note) {
  json_t *entry = json_object();
  set_text(entry, "text", note->text);
  set_place(entry, &note->place);
  if (!json_object_get(finding, "notes"))
    json_object_set_new(finding, "notes", json_array());
  json_array_append_new(json_object_get(finding, "notes"), entry);
}

json_t *summary_finding(const struct run_setup *setup, const struct finding_record *finding) {
  json_t *entry = json_object();
  char *test = test_file_name(setup->flat, finding->test);
  set_text(entry, "kind", finding_kind_name(finding->kind));
  if (!finding_kind_has_levels(finding->kind))
    set_text(entry, "severity", finding_kind_severity_row(finding->kind)->name);
  set_place(entry, &finding->place);
  set_text(entry, "message", finding->message);
  set_text(entry, "test", test);
  if (finding->conditional)
    json_object_set_new(entry, "conditional", json_true());
  set_text(entry, "unconfirmable", finding->unconfirmable);
  set_text(entry, "level", finding->level);
  set_text(entry, "hint", finding->hint);
  for (size_t i = 0; i < finding->note_count; i++)
    summary_add_note(entry, &finding->notes[i]);
  free(test);
  return entry;
}

static json_t *losses(const struct run_result *result) {
  json_t *list = json_array();
  for (size_t i = 0; i < result->loss_count; i++) {
    const struct loss_record *loss = &result->losses[i];
    json_t *entry = json_object();
    set_text(entry, "reason", loss_reason_name(loss->reason));
    set_number(entry, "count", loss->count);
    if (loss->detail && *loss->detail)
      set_text(entry, "detail", loss->detail);
    if (loss->place.function && *loss->place.function)
      set_place(entry, &loss->place);
    json_array_append_new(list, entry);
  }
  return list;
}

static json_t *assumptions(const struct run_result *result) {
  json_t *list = json_array();
  for (size_t i = 0; i < result->assumption_count; i++)
    json_array_append_new(list, summary_string(result->assumptions[i]));
  return list;
}

// The object under `key`, made if need be.
static json_t *section(json_t *summary, const char *key) {
  if (!json_object_get(summary, key))
    json_object_set_new(summary, key, json_object());
  return json_object_get(summary, key);
}

static void set_seconds(json_t *object, const char *key, uint64_t nanoseconds) {
  json_object_set_new(object, key, json_real((double)nanoseconds / 1e9));
}

static void set_stages(json_t *solver, const struct stage_counters *stages) {
#define X(NAME, name, meaning) name,
  static const char *const names[] = {STAGES(X)};
#undef X
  uint64_t nanoseconds = 0;
  for (enum stage stage = 0; stage < STAGE_COUNT; stage++) {
    json_t *entry = section(section(solver, "stages"), names[stage]);
    set_number(entry, "tries", stages[stage].tries);
    set_number(entry, "answers", stages[stage].answers);
    set_seconds(entry, "seconds", stages[stage].nanoseconds);
    nanoseconds += stages[stage].nanoseconds;
  }
  set_seconds(solver, "seconds", nanoseconds);
  set_seconds(solver, "backend_seconds", stages[STAGE_BACKEND].nanoseconds);
}

static void set_totals(json_t *summary, const struct run_totals *totals) {
  set_number(summary, "paths", totals->paths);
  set_number(summary, "tests", totals->tests);
  set_number(summary, "instructions", totals->counters.instructions);
  json_object_set_new(summary, "seconds", json_real(totals->seconds));
  set_number(summary, "memory_bytes", totals->memory_bytes);
#define X(group, name, meaning) set_number(section(summary, #group), #name, totals->counters.name);
  COUNTERS(X)
#undef X
  json_object_set_new(section(summary, "solver"), "set_cache_hit_rate",
                      json_real(counters_set_cache_hit_rate(&totals->counters)));
  set_stages(section(summary, "solver"), totals->counters.stages);
  set_number(section(summary, "coverage"), "lines", totals->lines);
  set_number(section(summary, "coverage"), "lines_covered", totals->lines_covered);
  set_number(section(summary, "coverage"), "branches", totals->branches);
  set_number(section(summary, "coverage"), "branches_covered", totals->branches_covered);
}

static int append_json(const char *bytes, size_t count, void *text) {
  text_append(text, bytes, count);
  return 0;
}

byte_vector summary_text(json_t *value) {
  byte_vector text = {0};
  json_dump_callback(value, append_json, &text, JSON_INDENT(2) | JSON_REAL_PRECISION(6));
  text_append(&text, "\n", 1);
  json_decref(value);
  return text;
}

bool summary_save(const char *path, json_t *value, struct error *error) {
  byte_vector text = summary_text(value);
  bool written = file_write(path, text.at, text.count, error);
  VECTOR_FREE(text);
  return written;
}

static json_t *target(const struct run_setup *setup, uint64_t number) {
  json_t *entry =
      json_pack("{sosb}", "place", summary_string(setup->target), "reached", number != 0);
  char *test = number ? test_file_name(setup->flat, (uint32_t)number) : NULL;
  set_text(entry, "test", test);
  free(test);
  return entry;
}

static json_t *reuse(const struct run_setup *setup, const struct counters *counters) {
  json_t *entry = json_pack("{so}", "run", summary_string(setup->reused));
  set_number(entry, "tests_rerun", counters->tests_rerun);
  set_number(entry, "answers_taken", counters->stages[STAGE_MEMO].answers);
  set_number(entry, "subtrees_skipped", counters->skipped);
  return entry;
}

bool summary_write(const char *folder, const struct run_setup *setup,
                   const struct run_result *result, json_t *findings, struct error *error) {
  json_t *summary = json_object();
  set_number(summary, "format", SUMMARY_FORMAT);
  set_text(summary, "verdict", run_verdict(result));
  json_object_set_new(summary, "complete", json_boolean(!result->loss_count));
  json_object_set_new(summary, "incomplete", losses(result));
  json_object_set_new(summary, "assumptions", assumptions(result));
  set_totals(summary, &result->totals);
  if (setup->target)
    json_object_set_new(summary, "target", target(setup, result->totals.target_test));
  if (setup->reused)
    json_object_set_new(summary, "reuse", reuse(setup, &result->totals.counters));
  json_object_set(summary, "findings", findings);
  char *path = file_join(folder, "summary.json");
  bool written = summary_save(path, summary, error);
  free(path);
  return written;
}
