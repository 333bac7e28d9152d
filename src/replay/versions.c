#include "replay/versions.h"

#include "base/text.h"
#include "diff/tables.h"
#include "protocol.h"
#include "report/diagnostic.h"
#include "report/values.h"

#include <string.h>

enum { SHOWN_BEFORE = 20, SHOWN_BYTES = 60 };

// A test as one version is to run it.
struct version_test {
  struct stored_test test;
  VECTOR(struct input_record) inputs;
};

bool setup_compares(const struct run_setup *setup) {
  VECTOR_EACH (option, setup->driver_options)
    if (strcmp(*option, "--diff") == 0)
      return true;
  return false;
}

static void make_test(struct version_test *own, const struct stored_test *test,
                      enum version version) {
  struct bytes present = {(const uint8_t *)"", 1};
  *own = (struct version_test){.test = *test};
  for (size_t i = 0; i < test->record.input_count; i++)
    VECTOR_PUSH(own->inputs, test->record.inputs[i]);
  VECTOR_PUSH(own->inputs, (struct input_record){DIFF_CONFIRMING, present, ""});
  if (version == VERSION_OLD)
    VECTOR_PUSH(own->inputs, (struct input_record){DIFF_RUN_OLD, present, ""});
  own->test.record.inputs = own->inputs.at;
  own->test.record.input_count = own->inputs.count;
}

static struct diff_route route_of(const struct test_record *test) {
  struct diff_route route = {0};
  for (size_t i = 0; i < test->input_count; i++)
    if (!strcmp(test->inputs[i].name, DIFF_ROUTE) && test->inputs[i].bytes.count >= sizeof route)
      memcpy(&route, test->inputs[i].bytes.at, sizeof route);
  return route;
}

// Each of the next four leaves what a version did in a text, for the caller to free.

static char *ending_of(const struct process_result *result) {
  char *returned = result_message(result, DIFF_RETURNED);
  byte_vector text = {0};
  if (returned && !result->exit_status)
    text_append_format(&text, "returned");
  else
    result_describe(&text, result);
  free(returned);
  return text_take(&text);
}

static char *observation_of(const struct process_result *result, const char *verb) {
  char *observed = result_message(result, DIFF_OBSERVED);
  char *text = xformat("%s %s", verb, observed ? observed : "nothing");
  free(observed);
  return text;
}

static char *excerpt_of(struct bytes own, struct bytes other, const char *where) {
  size_t same = 0;
  while (same < own.count && same < other.count && own.at[same] == other.at[same])
    same++;
  size_t from = same > SHOWN_BEFORE ? same - SHOWN_BEFORE : 0;
  char *quoted = values_quote(
      (struct bytes){own.count ? own.at + from : NULL, min_u64(own.count - from, SHOWN_BYTES)},
      SHOWN_BYTES);
  char *text = xformat("printed %s%s%s", from ? "..." : "", quoted, where);
  free(quoted);
  return text;
}

static char *deed_of(const struct process_result *own, const struct process_result *other,
                     unsigned aspect) {
  switch (aspect) {
  case 0: return ending_of(own);
  case 1: return observation_of(own, "left");
  case 2:
    return excerpt_of((struct bytes){own->output.at, own->output.count},
                      (struct bytes){other->output.at, other->output.count}, "");
  case 3:
    return excerpt_of((struct bytes){own->errors.at, own->errors.count},
                      (struct bytes){other->errors.at, other->errors.count}, " as an error");
  default: return NULL;
  }
}

// Frees both deeds.
static bool tell_deeds(char *old, char *new, byte_vector *reason) {
  bool differs = strcmp(old, new) != 0;
  if (differs)
    text_append_format(reason, "natively the old version %s, and the new %s", old, new);
  free(old);
  free(new);
  return differs;
}

static bool tell_difference(const struct stored_test *test, const struct process_result *results,
                            byte_vector *reason) {
  // Each version stops at the call of a stub that differs, so nothing else can be compared.
  if (route_of(&test->record).object >= DIFF_FIRST_PASSED)
    return tell_deeds(observation_of(&results[VERSION_OLD], "passed"),
                      observation_of(&results[VERSION_NEW], "passed"), reason);
  bool differs = false;
  char *old;
  for (unsigned aspect = 0;
       !differs && (old = deed_of(&results[VERSION_OLD], &results[VERSION_NEW], aspect)); aspect++)
    differs =
        tell_deeds(old, deed_of(&results[VERSION_NEW], &results[VERSION_OLD], aspect), reason);
  return differs;
}

static bool follows_test(const struct process_result *result) {
  char *misfit = result_message(result, REPLAY_MISFIT),
       *left = result_message(result, REPLAY_LEFT_PATH);
  bool follows = !misfit && !left && !result->timed_out;
  free(misfit);
  free(left);
  return follows;
}

static void judge(const struct replayer *replayer, const struct stored_test *test,
                  const struct finding_record *finding, const struct process_result *results,
                  struct judgement *judgement) {
  byte_vector *reason = &judgement->reason;
  bool follow = follows_test(&results[VERSION_OLD]) && follows_test(&results[VERSION_NEW]);
  if (follow && tell_difference(test, results, reason)) {
    judgement->agreement = AGREEMENT_CONFIRMED;
    return;
  }
  char *observed = result_message(&results[VERSION_OLD], DIFF_OBSERVED), *excuse;
  if (finding->unconfirmable)
    excuse = xstrdup(finding->unconfirmable);
  else if (observed && !strcmp(observed, DIFF_NEW_BLOCK))
    excuse = xstrdup("two processes cannot show which new blocks their pointers share");
  else
    excuse = replayer_excuse(replayer, &test->record, &results[VERSION_NEW]);
  judgement->agreement = excuse ? AGREEMENT_UNCONFIRMABLE : AGREEMENT_CONTRADICTED;
  if (excuse)
    text_append_format(reason, "%s", excuse);
  else if (follow || !tell_difference(test, results, reason))
    text_append_format(reason, "natively the two versions did the same");
  free(excuse);
  free(observed);
}

static bool confirm_difference(struct replayer *replayer, struct version_test *tests,
                               const struct finding_record *finding, struct judgement *judgement,
                               struct error *error) {
  const struct stored_test *test = &tests[VERSION_NEW].test;
  // Only a sanitizer knows whether a block has been freed, and where it ends.
  struct build build = {.kind = route_of(&test->record).kind == VALUE_WORDS ? BUILD_ADDRESS
                                                                            : BUILD_PLAIN};
  byte_vector jobs = {0};
  result_vector results = {0};
  *judgement = (struct judgement){0};
  char *place = diagnostic_place(&finding->place);
  text_append_format(&judgement->reason, "%s at %s: ", finding_kind_name(finding->kind), place);
  free(place);
  bool ran = true;
  for (enum version version = 0; ran && version < VERSION_COUNT; version++)
    ran = replayer_add_job(replayer, &tests[version].test, build, PURPOSE_COMPARE, &jobs, error);
  ran = ran && sandbox_run(&replayer->sandbox, &jobs, VERSION_COUNT, &results, error);
  if (ran) {
    judge(replayer, test, finding, results.at, judgement);
    judgement->result = VECTOR_POP(results);
  }
  VECTOR_EACH (result, results)
    process_result_free(result);
  VECTOR_FREE(results);
  VECTOR_FREE(jobs);
  return ran;
}

// The fault is in one version, and a function that they share does not say which.
static bool confirm_fault(struct replayer *replayer, struct version_test *tests,
                          const struct finding_record *finding, bool repeat,
                          struct judgement *judgement, struct error *error) {
  struct judgement old;
  bool ran = confirm_in_program(replayer, &tests[VERSION_OLD].test, finding, repeat, &old, error);
  if (!ran || old.agreement == AGREEMENT_CONFIRMED) {
    *judgement = old;
    text_append_format(&judgement->reason, ", in the old version");
    return ran;
  }
  process_result_free(&old.result);
  VECTOR_FREE(old.reason);
  ran = confirm_in_program(replayer, &tests[VERSION_NEW].test, finding, repeat, judgement, error);
  if (judgement->agreement == AGREEMENT_CONFIRMED)
    text_append_format(&judgement->reason, ", in the new version");
  return ran;
}

bool versions_confirm(struct replayer *replayer, const struct stored_test *test,
                      const struct finding_record *finding, bool repeat,
                      struct judgement *judgement, struct error *error) {
  struct version_test tests[VERSION_COUNT];
  for (enum version version = 0; version < VERSION_COUNT; version++)
    make_test(&tests[version], test, version);
  bool ran = finding->kind == FINDING_DIFFERENCE
                 ? confirm_difference(replayer, tests, finding, judgement, error)
                 : confirm_fault(replayer, tests, finding, repeat, judgement, error);
  for (enum version version = 0; version < VERSION_COUNT; version++)
    VECTOR_FREE(tests[version].inputs);
  return ran;
}
