// An experiment that cannot be made excuses nothing, so its errors are dropped.
#include "replay/experiments.h"

#include "base/text.h"
#include "protocol.h"
#include "replay/attempt.h"
#include "report/diagnostic.h"

#include <string.h>

// The engine goes on with what x86 would do, but a compiler need not.
static bool may_change_what_follows(enum finding_kind kind) {
  return finding_kind_goes_on(kind) && kind != FINDING_MEMORY_LEAK &&
         kind != FINDING_UNINITIALISED_READ; // the engine marks the paths that have one
}

static bool passes_through(struct attempt *attempt, const struct finding_record *finding) {
  struct process_result *shown = NULL;
  byte_vector reason = {0};
  bool ran = may_change_what_follows(finding->kind) &&
             attempt_search(attempt, finding, &shown, &reason, &(struct error){""});
  VECTOR_FREE(reason);
  return ran && shown;
}

static char *earlier_fault(struct attempt *attempt, const struct finding_record *own) {
  const struct stored_run *run = attempt->replayer->subject.run;
  VECTOR_EACH (finding, run->findings)
    if (&finding->record != own && passes_through(attempt, &finding->record)) {
      char *place = diagnostic_place(&finding->record.place);
      char *excuse = xformat("it passes through the %s at %s, which leaves the rest undefined",
                             finding_kind_name(finding->record.kind), place);
      free(place);
      return excuse;
    }
  for (enum finding_kind kind = 0; kind < CORE_KIND_COUNT; kind++)
    if (setup_silences(&run->setup, kind) &&
        passes_through(attempt, &(struct finding_record){.kind = kind}))
      return xformat("it passes through a silenced %s, which leaves the rest undefined",
                     finding_kind_name(kind));
  return NULL;
}

static bool are_alike(const struct process_result *a, const struct process_result *b) {
  return a->timed_out || b->timed_out ||
         (a->exit_status == b->exit_status && a->signal == b->signal &&
          a->output.count == b->output.count &&
          (!a->output.count || memcmp(a->output.at, b->output.at, a->output.count) == 0));
}

// A program that asked for no status differs from run to run for some other reason.
static bool was_varied(const struct process_result *result) {
  char *varied = result_message(result, REPLAY_VARIED);
  bool found = varied;
  free(varied);
  return found;
}

// Two runs have children with different ids, and with BUILD_VARIED_STATUS different files.
static bool runs_differ(struct replayer *replayer, const struct stored_test *test,
                        enum build_kind kind) {
  struct build build = {.kind = kind};
  struct error error;
  byte_vector jobs = {0};
  result_vector results = {0};
  bool depends = replayer_add_job(replayer, test, build, PURPOSE_VARY_FIRST, &jobs, &error) &&
                 replayer_add_job(replayer, test, build, PURPOSE_VARY_SECOND, &jobs, &error) &&
                 sandbox_run(&replayer->sandbox, &jobs, 2, &results, &error) &&
                 (kind != BUILD_VARIED_STATUS || was_varied(&results.at[0])) &&
                 !are_alike(&results.at[0], &results.at[1]);
  VECTOR_EACH (result, results)
    process_result_free(result);
  VECTOR_FREE(results);
  VECTOR_FREE(jobs);
  return depends;
}

char *experiments_excuse(struct replayer *replayer, const struct stored_test *test,
                         const struct finding_record *own) {
  if (!replayer->subject.run)
    return NULL;
  if (!replayer->native.is_machine_code && runs_differ(replayer, test, BUILD_VARIED_STATUS))
    return xstrdup("it depends on the times, inode or device numbers, or blocks of files");
  if (replayer->subject.run->result.totals.counters.processes &&
      runs_differ(replayer, test, BUILD_PLAIN))
    return xstrdup("it depends on the ids of its children");
  struct attempt attempt = {.replayer = replayer, .test = test};
  char *excuse = earlier_fault(&attempt, own);
  attempt_free(&attempt);
  return excuse;
}
