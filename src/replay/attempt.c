// The usual sanitizers are tried first. A build with replay's own checks is made only if they see
// nothing.
#include "replay/attempt.h"

#include "base/text.h"

bool evidence_is_available(const struct replayer *replayer, const struct evidence *evidence) {
  if (evidence->is_crash)
    return replayer->native.is_machine_code;
  if (replayer->native.has_machine_code && build_tracks_unset_bits(evidence->build))
    return false; // it takes what the machine code writes to be unset
  if (replayer_has_one_program(replayer) || !replayer->subject.run)
    return true;
  return (!evidence->last_resort || replayer->native.path) &&
         (replayer->subject.run->setup.pointer_bytes != 4 || build_has_32_bits(evidence->build));
}

// The test's run on that build, made if need be; NULL on failure.
static struct process_result *result_on(struct attempt *attempt, struct build build,
                                        struct error *error) {
  if (replayer_has_one_program(attempt->replayer))
    build = (struct build){BUILD_PLAIN, false};
  size_t *number = &attempt->result_number[build.kind][build.unoptimised];
  if (!*number) {
    byte_vector job = {0};
    enum purpose purpose = attempt->kind_only ? PURPOSE_CONFIRM_KIND : PURPOSE_CONFIRM;
    bool ran = replayer_add_job(attempt->replayer, attempt->test, build, purpose, &job, error) &&
               sandbox_run(&attempt->replayer->sandbox, &job, 1, &attempt->results, error);
    VECTOR_FREE(job);
    if (!ran)
      return NULL;
    *number = attempt->results.count;
  }
  return &attempt->results.at[*number - 1];
}

// Appends to `reason` what in the result is the evidence, if anything is.
static bool shows(const struct process_result *result, const struct evidence *evidence,
                  enum build_kind build, const struct place *place, byte_vector *reason) {
  if (result->timed_out ? evidence->never_ends
                        : evidence->signal && result->signal == evidence->signal) {
    text_append_format(reason, "the program ");
    result_describe(reason, result);
    return true;
  }
  for (struct native_report report = {0}; native_report_next(&result->errors, &report);)
    if (native_report_shows(&report, evidence, place)) {
      char *title = native_report_title(&report);
      const char *tool = build == BUILD_PLAIN                    ? "the program"
                         : evidence->kind == FINDING_MEMORY_LEAK ? "LeakSanitizer"
                                                                 : build_tool_name(build);
      text_append_format(reason, "%s reports \"%s\"", tool, title);
      free(title);
      return true;
    }
  return false;
}

// What the engine knows AddressSanitizer to miss is worth another build only in libc or an
// argument.
static bool may_need_probes(const struct attempt *attempt, const struct finding_record *finding) {
  return !finding->unconfirmable || finding_library_call(finding) ||
         attempt->test->ktest.arguments.count > 1;
}

enum round { ROUND_USUAL, ROUND_UNOPTIMISED, ROUND_INSERTED, ROUND_COUNT };

// Where to look for the evidence in that round; BUILD_COUNT for nowhere.
static enum build_kind build_in_round(const struct attempt *attempt, enum round round,
                                      const struct evidence *evidence,
                                      const struct finding_record *finding) {
  const struct replayer *replayer = attempt->replayer;
  if (evidence->kind != finding->kind || !evidence_is_available(replayer, evidence))
    return BUILD_COUNT;
  const struct run_setup *setup = &replayer->subject.run->setup;
  bool is_from_c = evidence->build != BUILD_UNDEFINED || replayer_has_one_program(replayer) ||
                   setup_compiles_c(setup);
  if (round == ROUND_USUAL)
    return is_from_c ? evidence->build : BUILD_CHECKED;
  if (round == ROUND_UNOPTIMISED) {
    // Of a linked program, only the plain build is not made from its unoptimised bitcode.
    bool differs = replayer->native.path ? evidence->build == BUILD_PLAIN && !evidence->never_ends
                                         : is_from_c && setup_is_optimised(setup);
    return differs ? evidence->build : BUILD_COUNT;
  }
  switch (evidence->build) {
  case BUILD_UNDEFINED: return BUILD_CHECKED;
  case BUILD_ADDRESS: return may_need_probes(attempt, finding) ? BUILD_ADDRESS_PROBED : BUILD_COUNT;
  case BUILD_MEMORY: return finding_library_call(finding) ? BUILD_MEMORY_PROBED : BUILD_COUNT;
  default: return BUILD_COUNT;
  }
}

bool attempt_search(struct attempt *attempt, const struct finding_record *finding,
                    struct process_result **shown, byte_vector *reason, struct error *error) {
  const struct place *place = attempt->kind_only ? NULL : &finding->place;
  for (enum round round = 0; round < ROUND_COUNT; round++)
    for (const struct evidence *evidence = evidence_table; !evidence_is_end(evidence); evidence++) {
      struct build build = {build_in_round(attempt, round, evidence, finding),
                            round == ROUND_UNOPTIMISED};
      if (build.kind == BUILD_COUNT)
        continue;
      *shown = result_on(attempt, build, error);
      if (!*shown)
        return false;
      if (shows(*shown, evidence, build.kind, place, reason)) {
        text_append_format(reason, "%s", build.unoptimised ? " at -O0" : "");
        return true;
      }
    }
  *shown = NULL;
  return true;
}

bool attempt_probes_timed_out(const struct attempt *attempt) {
  for (enum build_kind kind = 0; kind < BUILD_COUNT; kind++) {
    size_t number = attempt->result_number[kind][false];
    if (build_probes_calls(kind) && number && attempt->results.at[number - 1].timed_out)
      return true;
  }
  return false;
}

void attempt_free(struct attempt *attempt) {
  VECTOR_EACH (result, attempt->results)
    process_result_free(result);
  VECTOR_FREE(attempt->results);
}
