// Keys may be added to the file within a format; none is removed or changes its meaning.
#include "replay/results.h"

#include "base/system/file.h"
#include "base/text.h"
#include "report/totals.h"
#include "store/files/summary.h"

enum { RESULTS_FORMAT = 1, MAX_EXPLAINED = 5, MAX_SHOWN_BYTES = 4000 };

static const struct {
  const char *key, *one, *many;
} descriptions[] = {
#define X(NAME, key, one, many) {key, one, many},
    AGREEMENTS(X)
#undef X
};

struct results results_new(const struct settings *settings, bool alone) {
  return (struct results){.settings = settings,
                          .alone = alone,
                          .output = terminal_open(stdout),
                          .tests = settings->json ? json_array() : NULL};
}

void results_free(struct results *results) { json_decref(results->tests); }

static void print_stream(struct terminal *output, const char *name, const byte_vector *bytes,
                         size_t limit) {
  if (!bytes->count)
    return;
  terminal_line(output, STYLE_STRONG, "  %s:", name);
  terminal_block(output, bytes->at, min_u64(bytes->count, limit));
}

static void print_test(struct results *results, const char *name,
                       const struct judgement *judgement) {
  struct terminal *output = &results->output;
  bool contradicted = judgement->agreement == AGREEMENT_CONTRADICTED;
  if (results->settings->quiet && !contradicted)
    return;
  enum style style = contradicted                             ? STYLE_BAD
                     : judgement->agreement <= AGREEMENT_FITS ? STYLE_GOOD
                                                              : STYLE_CAUTION;
  bool only_ran = judgement->agreement == AGREEMENT_FITS && judgement->reason.count;
  terminal_print(output, STYLE_PLAIN, "%s: ", name);
  terminal_print(output, style, "%s",
                 only_ran ? "no prediction" : descriptions[judgement->agreement].one);
  if (judgement->reason.count)
    terminal_print(output, STYLE_PLAIN, ": %s", (const char *)judgement->reason.at);
  terminal_end_line(output);
  if (results->alone)
    print_stream(output, "standard output", &judgement->result.output, SIZE_MAX);
  if (results->alone || (contradicted && results->counts[AGREEMENT_CONTRADICTED] <= MAX_EXPLAINED))
    print_stream(output, "standard error", &judgement->result.errors,
                 results->alone ? SIZE_MAX : MAX_SHOWN_BYTES);
}

static json_t *describe_test(const char *name, const struct judgement *judgement) {
  const struct process_result *result = &judgement->result;
  const char *reason = judgement->reason.count ? (const char *)judgement->reason.at : "";
  return json_pack("{so ss so si si sb}", "test", summary_string(name), "result",
                   descriptions[judgement->agreement].key, "reason", summary_string(reason),
                   "exit_status", result->exit_status, "signal", result->signal, "timed_out",
                   result->timed_out);
}

void results_add(struct results *results, const char *test, const struct judgement *judgement) {
  results->total++;
  results->counts[judgement->agreement]++;
  print_test(results, file_base_name(test), judgement);
  if (results->tests)
    json_array_append_new(results->tests, describe_test(file_base_name(test), judgement));
}

static void print_totals(struct results *results) {
  const char *separator = ":";
  terminal_print(&results->output, STYLE_STRONG, "%u test%s", results->total,
                 plural(results->total));
  for (enum agreement agreement = 0; agreement < AGREEMENT_COUNT; agreement++)
    if (results->counts[agreement]) {
      terminal_print(&results->output, STYLE_STRONG, "%s %u %s", separator,
                     results->counts[agreement], descriptions[agreement].many);
      separator = ",";
    }
  terminal_end_line(&results->output);
}

bool results_finish(struct results *results, struct error *error) {
  if (!results->alone && !results->settings->quiet)
    print_totals(results);
  if (!results->tests)
    return true;
  json_t *counts = json_object();
  for (enum agreement agreement = 0; agreement < AGREEMENT_COUNT; agreement++)
    json_object_set_new(counts, descriptions[agreement].key,
                        json_integer(results->counts[agreement]));
  json_t *all = json_pack("{si sI so sO}", "format", RESULTS_FORMAT, "tests",
                          (json_int_t)results->total, "counts", counts, "results", results->tests);
  byte_vector text = summary_text(all);
  bool written = file_write_named(results->settings->json, text.at, text.count, error);
  VECTOR_FREE(text);
  return written;
}
