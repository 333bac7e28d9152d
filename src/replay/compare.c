// Judges a test that reaches no finding: by its exit status, its output and any sanitizer's
// reports.
#include "base/text.h"
#include "protocol.h"
#include "replay/evidence.h"
#include "replay/experiments.h"
#include "report/values.h"

#include <string.h>

enum { SHOWN_BEFORE = 20, SHOWN_BYTES = 60 };
enum { SIGNALLED = 128 }; // a shell's status for death by a signal is this plus its number

static void append_excerpt(byte_vector *text, struct bytes output, size_t from) {
  struct bytes excerpt = {output.count ? output.at + from : NULL,
                          min_u64(output.count - from, SHOWN_BYTES)};
  char *quoted = values_quote(excerpt, SHOWN_BYTES);
  text_append_format(text, "%s%s%s", from ? "..." : "", quoted,
                     from + excerpt.count < output.count ? "..." : "");
  free(quoted);
}

static bool same_output(struct bytes predicted, struct bytes got, byte_vector *reason) {
  size_t same = 0;
  while (same < predicted.count && same < got.count && predicted.at[same] == got.at[same])
    same++;
  if (same == predicted.count && same == got.count)
    return true;
  size_t from = same > SHOWN_BEFORE ? same - SHOWN_BEFORE : 0;
  text_append_format(reason, "the program printed ");
  append_excerpt(reason, got, from);
  text_append_format(reason, ", not ");
  append_excerpt(reason, predicted, from);
  return false;
}

static bool same_ending(const struct test_record *test, const struct process_result *result,
                        byte_vector *reason) {
  int status = result->signal ? SIGNALLED + result->signal : result->exit_status;
  if (status == test->exit_status && !result->timed_out)
    return true;
  text_append_format(reason, "the program ");
  result_describe(reason, result);
  text_append_format(reason, ", where status %d was predicted", test->exit_status);
  return false;
}

bool result_is_as_predicted(const struct test_record *test, const struct process_result *result,
                            byte_vector *reason) {
  return same_ending(test, result, reason) &&
         same_output(test->standard_output, (struct bytes){result->output.at, result->output.count},
                     reason);
}

static bool run_accounts_for(const struct stored_run *run, const struct evidence *evidence,
                             const struct native_report *report) {
  if (setup_silences(&run->setup, evidence->kind))
    return true;
  for (size_t i = 0; i < run->findings.count; i++) {
    const struct finding_record *finding = &run->findings.at[i].record;
    if (finding->kind == evidence->kind && native_report_shows(report, evidence, &finding->place))
      return true;
  }
  return false;
}

// Whether a sanitizer saw a fault that Tine checks for, and that the run does not know of. Faults
// that let a path go on, such as overflows, may rightly lie on any test's path.
static bool run_missed(const struct stored_run *run, const struct native_report *report) {
  bool checked = false;
  for (const struct evidence *evidence = evidence_table; !evidence_is_end(evidence); evidence++) {
    if (evidence->build == BUILD_PLAIN || !native_report_shows(report, evidence, NULL))
      continue;
    if (run_accounts_for(run, evidence, report))
      return false;
    checked |= !evidence->is_broader;
  }
  return checked;
}

static bool nothing_missed(const struct stored_run *run, const struct process_result *result,
                           byte_vector *reason) {
  for (struct native_report report = {0}; native_report_next(&result->errors, &report);)
    if (run_missed(run, &report)) {
      char *title = native_report_title(&report);
      text_append_format(reason, "a sanitizer reports what the run did not find: %s", title);
      free(title);
      return false;
    }
  return true;
}

static bool fits(const struct process_result *result, byte_vector *reason) {
  char *misfit = result_message(result, REPLAY_MISFIT);
  bool fitted = !misfit;
  if (misfit)
    text_append_format(reason, "%s", misfit);
  free(misfit);
  return fitted;
}

void compare_test(struct replayer *replayer, const struct stored_test *stored,
                  struct judgement *judgement) {
  const struct test_record *test = &stored->record;
  const struct process_result *result = &judgement->result;
  byte_vector *reason = &judgement->reason;
  bool predicted = test->outcome == OUTCOME_EXIT;
  judgement->agreement = predicted ? AGREEMENT_AS_PREDICTED : AGREEMENT_FITS;
  if (fits(result, reason) &&
      (!predicted || (nothing_missed(replayer->subject.run, result, reason) &&
                      result_is_as_predicted(test, result, reason))))
    return;
  char *excuse = replayer_excuse(replayer, test, result);
  if (!excuse && replayer->subject.run && replayer->subject.run->setup.rewritten)
    excuse = xstrdup("the run's passes may have erased a bug on this path; run it without them");
  if (!excuse && predicted)
    excuse = experiments_excuse(replayer, stored, NULL);
  judgement->agreement = excuse ? AGREEMENT_UNPREDICTABLE : AGREEMENT_CONTRADICTED;
  if (excuse)
    text_append_format(reason, "; %s", excuse);
  free(excuse);
}
