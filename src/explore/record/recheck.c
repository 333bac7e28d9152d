// The plain program has a run of its own, which shares the folder and never searches.
#include "explore/record/recheck.h"

#include "explore/record/rerun.h"
#include "explore/run.h"

// A pass may have replaced a loop that would take hours, so the plain run has a limit.
enum { PLAIN_INSTRUCTIONS_PER_EXPLORED = 16 };

struct recheck {
  struct explore_options options;
  struct run *run;
};

static struct recheck *recheck_new(const struct recorder *recorder) {
  struct recheck *recheck = xcalloc(1, sizeof *recheck);
  recheck->options = rerun_options(recorder->options);
  recheck->run = run_new(recorder->program->plain, &recheck->options, NULL, NULL);
  recheck->run->recorder.ledger = recorder->ledger;
  recheck->run->recorder.is_recheck = true;
  recheck->run->memory.limit = recorder->memory->limit;
  return recheck;
}

static enum recheck_result follow(struct run *run, const struct recorder *explored,
                                  const struct fault *fault) {
  struct recorder *plain = &run->recorder;
  const uint64_t *done = &plain->totals.counters.instructions;
  uint64_t limit = *done + LEAST_RERUN_INSTRUCTIONS +
                   PLAIN_INSTRUCTIONS_PER_EXPLORED * explored->totals.counters.instructions;
  struct rerun rerun;
  rerun_start(&rerun, run->exec, &explored->witness, &run->options->arguments);
  plain->kinds_met = (finding_set){0};
  bool confirmed = false;
  while (!confirmed && *done < limit && !plain->ledger->failed &&
         !atomic_load(run->options->solver.stop) && rerun_take_turn(&rerun))
    confirmed = rerun.state->ending == ENDING_FAULT ||
                (!fault->ends_path && finding_set_has(plain->kinds_met, fault->kind));
  bool exited = rerun_finish(&rerun) == ENDING_EXIT;
  return confirmed ? RECHECK_CONFIRMED : exited ? RECHECK_REFUTED : RECHECK_UNDECIDED;
}

enum recheck_result recheck_fault(struct recorder *recorder, const struct fault *fault,
                                  bool tested) {
  if (!recorder->recheck)
    recorder->recheck = recheck_new(recorder);
  struct run *run = recorder->recheck->run;
  recorder->recheck->options.tests = tested ? TESTS_ALL : TESTS_NONE;
  return follow(run, recorder, fault);
}

void recheck_free(struct recheck *recheck) {
  if (recheck)
    run_free(recheck->run);
  free(recheck);
}
