// Gathers the page's JSON, and puts it into the template.
#include "report/page/page.h"

#include "base/text.h"
#include "report/page/data.h"
#include "report/page/template.h"
#include "report/values.h"
#include "store/files/summary.h"

#include <string.h>

static json_t *shell_words(string_vector words) {
  json_t *list = json_array();
  VECTOR_EACH (word, words) {
    char *typed = values_shell_word(*word);
    json_array_append_new(list, summary_string(typed));
    free(typed);
  }
  return list;
}

static json_t *setup_of(const struct report *report) {
  const struct run_setup *setup = &report->run->setup;
  json_t *inputs = json_array();
  VECTOR_EACH (input, setup->inputs)
    json_array_append_new(inputs, summary_string(report_short_path(report, *input)));
  return json_pack("{so so so so so so so*}", "inputs", inputs, "arguments",
                   shell_words(setup->arguments), "flags", shell_words(setup->compiler_flags),
                   "environment", shell_words(setup->environment), "directory",
                   summary_string(setup->directory), "folder", summary_string(report->folder),
                   "baseline", setup->baseline ? summary_string(setup->baseline) : NULL);
}

// NOLINTNEXTLINE(readability-non-const-parameter): the type is that of any visitor
static void add_total(void *totals, const char *group, const char *name, uint64_t *value) {
  if (!*group)
    json_object_set_new(totals, name, json_integer((json_int_t)*value));
}

// A run that has not finished has only its last progress to go by.
static json_t *totals_of(const struct report *report) {
  struct run_totals totals = report->run->result.totals;
  if (!report->run->finished && report->details.progress.count) {
    struct progress_record last = VECTOR_LAST(report->details.progress);
    totals.seconds = last.seconds;
    totals.paths = last.paths;
    totals.waiting_states = last.waiting_states;
    totals.lines_covered = last.lines_covered;
    totals.memory_bytes = last.memory_bytes;
  }
  json_t *object = json_pack("{sf}", "seconds", totals.seconds);
  run_totals_visit(&totals, object, add_total);
  return object;
}

static json_t *losses_of(struct page_data *data) {
  const struct run_result *result = &data->report->run->result;
  json_t *losses = json_array();
  for (size_t i = 0; i < result->loss_count; i++) {
    const struct loss_record *loss = &result->losses[i];
    json_array_append_new(
        losses, json_pack("{ss ss so so sI}", "reason", loss_reason_name(loss->reason), "meaning",
                          loss_reason_meaning(loss->reason), "detail", summary_string(loss->detail),
                          "place", data_place(data, &loss->place, false), "count",
                          (json_int_t)loss->count));
  }
  return losses;
}

static json_t *assumptions_of(const struct run_result *result) {
  json_t *assumptions = json_array();
  for (size_t i = 0; i < result->assumption_count; i++)
    json_array_append_new(assumptions, summary_string(result->assumptions[i]));
  return assumptions;
}

static json_t *progress_of(const struct run_details *details) {
  json_t *rows = json_array();
  VECTOR_EACH (row, details->progress)
    json_array_append_new(
        rows, json_pack("{sf sI sI sI sI}", "seconds", row->seconds, "paths",
                        (json_int_t)row->paths, "waiting", (json_int_t)row->waiting_states, "lines",
                        (json_int_t)row->lines_covered, "memory", (json_int_t)row->memory_bytes));
  return rows;
}

static json_t *stage_of(const char *name, const char *meaning, const struct stage_counters *stage) {
  return json_pack("{ss ss sI sI sf}", "name", name, "meaning", meaning, "tries",
                   (json_int_t)stage->tries, "answers", (json_int_t)stage->answers, "seconds",
                   (double)stage->nanoseconds / 1e9);
}

static json_t *solver_of(const struct counters *counters) {
  json_t *stages = json_array(), *counts = json_object();
#define X(NAME, name, meaning) \
  json_array_append_new(stages, stage_of(name, meaning, &counters->stages[STAGE_##NAME]));
  STAGES(X)
#undef X
#define X(group, name, meaning) \
  json_object_set_new(          \
      counts, #group "." #name, \
      json_pack("{ss sI}", "meaning", meaning, "value", (json_int_t)counters->name));
  COUNTERS(X)
#undef X
  return json_pack("{so so}", "stages", stages, "counters", counts);
}

static json_t *data_of(struct report *report) {
  const struct stored_run *run = report->run;
  struct page_data data = {report, json_object()};
  json_t *object =
      json_pack("{ss ss sb so}", "version", report->version, "verdict", report_verdict(report),
                "finished", run->finished, "tests", data.tests);
  json_object_set_new(object, "setup", setup_of(report));
  json_object_set_new(object, "totals", totals_of(report));
  json_object_set_new(object, "losses", losses_of(&data));
  json_object_set_new(object, "assumptions", assumptions_of(&run->result));
  json_object_set_new(object, "progress", progress_of(&report->details));
  json_object_set_new(object, "findings", data_findings(&data));
  json_object_set_new(object, "files", data_files(&data));
  json_object_set_new(object, "profile", data_profile(&data));
  json_object_set_new(object, "tree", data_tree(&data));
  json_object_set_new(object, "solver", solver_of(&run->result.totals.counters));
  return object;
}

// Nothing can end a script element but text that starts with '<', which JSON has only in strings.
static int append_inert(const char *json, size_t count, void *text) {
  for (const char *end = json + count; json < end;) {
    const char *bracket = memchr(json, '<', (size_t)(end - json));
    text_append(text, json, (size_t)((bracket ? bracket : end) - json));
    if (bracket)
      text_append_format(text, "\\u003c");
    json = bracket ? bracket + 1 : end;
  }
  return 0;
}

void page_write_run(struct report *report, byte_vector *text) {
  json_t *data = data_of(report);
  text_append(text, page_before_data, strlen(page_before_data));
  json_dump_callback(data, append_inert, text, JSON_COMPACT | JSON_REAL_PRECISION(6));
  text_append(text, page_after_data, strlen(page_after_data));
  json_decref(data);
}
