// The page's findings and tests.
#include "report/diagnostic.h"
#include "report/kinds.h"
#include "report/page/data.h"
#include "report/stack.h"
#include "store/files/summary.h"

#include <string.h>

enum { MAX_ITEMS = 256, MAX_OUTPUT_BYTES = 2000, MAX_FRAMES = 40 };

static json_t *lines_of(const char *text) {
  return data_lines((struct bytes){(const uint8_t *)text, strlen(text)});
}

// The lines that `tine show` prints. A harness's own name is not part of its input.
static json_t *input_of(const struct frontend *frontend, const struct stored_test *test) {
  char *text = NULL;
  size_t size = 0;
  struct terminal printed = {.stream = open_memstream(&text, &size)};
  if (!printed.stream)
    return json_array();
  string_vector arguments = test->ktest.arguments;
  diagnostic_print_inputs(&printed, frontend, arguments.count > 1 ? arguments : (string_vector){0},
                          &test->record, MAX_ITEMS);
  fclose(printed.stream);
  json_t *lines = lines_of(text);
  free(text);
  return lines;
}

static json_t *output_of(struct bytes output) {
  size_t kept = min_u64(output.count, MAX_OUTPUT_BYTES);
  return json_pack("{so sI}", "lines", data_lines((struct bytes){output.at, kept}), "bytesLeftOut",
                   (json_int_t)(output.count - kept));
}

static json_t *test_of(const struct frontend *frontend, const struct stored_test *test) {
  static const char *const outcomes[] = {
      [OUTCOME_EXIT] = "exit", [OUTCOME_FINDING] = "finding", [OUTCOME_PARTIAL] = "partial"};
  const struct test_record *record = &test->record;
  return json_pack("{so ss si si so* so so}", "input", input_of(frontend, test), "outcome",
                   outcomes[record->outcome], "status", record->exit_status, "finding",
                   (int)record->finding, "unpredictable",
                   record->unpredictable ? summary_string(record->unpredictable) : NULL, "output",
                   output_of(record->standard_output), "errors", output_of(record->standard_error));
}

json_int_t data_test(struct page_data *data, uint32_t number) {
  char key[sizeof "4294967295"];
  snprintf(key, sizeof key, "%u", number);
  if (!number || json_object_get(data->tests, key))
    return number;
  struct stored_test test;
  struct error cause;
  json_t *object = stored_test_read(data->report->run, number, &test, &cause)
                       ? test_of(data->report->frontend, &test)
                       : json_pack("{so}", "problem", summary_string(cause.message));
  char *command = report_replay_command(data->report, number);
  if (command)
    json_object_set_new(object, "replay", summary_string(command));
  json_object_set_new(data->tests, key, object);
  free(command);
  stored_test_free(&test);
  return number;
}

static json_t *stack_of(struct page_data *data, const struct finding_record *finding) {
  struct folded_stack stack = stack_fold(finding, MAX_FRAMES);
  json_t *frames = json_array();
  VECTOR_EACH (frame, stack.frames) {
    json_t *place = data_place(data, &frame->entry->place, frame->entry->in_runtime);
    json_array_append_new(frames,
                          json_pack("{so sI}", "place", place, "times", (json_int_t)frame->times));
  }
  VECTOR_FREE(stack.frames);
  return json_pack("{so sI}", "frames", frames, "leftOut", (json_int_t)stack.left_out);
}

static json_t *notes_of(struct page_data *data, const struct finding_record *finding) {
  json_t *notes = json_array();
  for (size_t i = 0; i < finding->note_count; i++)
    json_array_append_new(notes,
                          json_pack("{so so}", "text", summary_string(finding->notes[i].text),
                                    "place", data_place(data, &finding->notes[i].place, false)));
  return notes;
}

static json_t *finding_of(struct page_data *data, const struct stored_finding *finding) {
  const struct finding_record *record = &finding->record;
  const struct severity_row *severity = finding_kind_severity_row(record->kind);
  json_t *rank = json_pack("{si ss ss}", "rank", (int)finding_kind_severity(record->kind), "name",
                           severity->name, "meaning", severity->meaning);
  int unlisted = finding->folded > MOST_FOLDED_NOTES ? (int)finding->folded - MOST_FOLDED_NOTES : 0;
  return json_pack("{ss so si ss so so so sb sb so* so so sI}", "kind",
                   finding_kind_name(record->kind), "severity", rank, "notesLeftOut", unlisted,
                   "meaning", kind_describe(record->kind).meaning, "message",
                   summary_string(record->message), "place",
                   data_place(data, &record->place, false), "quote", lines_of(finding->source),
                   "known", finding->known, "conditional", record->conditional, "unconfirmable",
                   record->unconfirmable ? summary_string(record->unconfirmable) : NULL, "notes",
                   notes_of(data, record), "stack", stack_of(data, record), "test",
                   data_test(data, record->test));
}

json_t *data_findings(struct page_data *data) {
  json_t *findings = json_array();
  VECTOR_EACH (finding, data->report->run->findings)
    json_array_append_new(findings, finding_of(data, finding));
  return findings;
}
