// The runner is a run with no folder, so it keeps its findings as a worker does.
#include "explore/test_runner.h"

#include "base/system/clock.h"
#include "explore/record/rerun.h"
#include "explore/run.h"

#include <math.h>

enum { FREE_INSTRUCTIONS = 1 << 18 };

struct test_runner {
  struct explore_options options;
  struct run *run;
  const atomic_int *stop; // the user's; the run's own is never set
  atomic_int never;
  uint64_t instructions;
  double due;
  VECTOR(struct test_verdict) verdicts;
  struct map numbers; // of those, by a digest of the test; the findings of one path often share it
};

struct test_runner *test_runner_new(struct program *program, const struct explore_options *options,
                                    const struct explore_observer *observer,
                                    uint64_t instructions) {
  struct test_runner *runner = xcalloc(1, sizeof *runner);
  runner->options = rerun_options(options);
  runner->options.tests = TESTS_NONE;
  runner->options.solver.stop = &runner->never;
  runner->stop = options->solver.stop;
  runner->instructions = instructions;
  runner->due = INFINITY;
  runner->run =
      run_new(program->plain ? program->plain : program, &runner->options, observer, NULL);
  runner->run->recorder.is_recheck = true;
  return runner;
}

void test_runner_free(struct test_runner *runner) {
  if (!runner)
    return;
  run_free(runner->run);
  VECTOR_FREE(runner->verdicts);
  map_free(&runner->numbers);
  free(runner);
}

bool test_runner_is_spent(const struct test_runner *runner) {
  return runner->run->recorder.totals.counters.instructions >
         runner->instructions + FREE_INSTRUCTIONS;
}

void test_runner_stop_at(struct test_runner *runner, double due) { runner->due = due; }

struct source_cache *test_runner_sources(struct test_runner *runner) {
  return &runner->run->recorder.sources;
}

static enum ending follow(struct test_runner *runner, struct rerun *rerun) {
  const uint64_t *done = &runner->run->recorder.totals.counters.instructions;
  uint64_t limit = max_u64(*done, runner->instructions) + LEAST_RERUN_INSTRUCTIONS;
  while (*done < limit && atomic_load(runner->stop) != STOP_INTERRUPTED &&
         clock_seconds() < runner->due && memory_has_room(&runner->run->memory, 0) &&
         rerun_take_turn(rerun)) {
  }
  return rerun_finish(rerun);
}

static struct test_verdict run_test(struct test_runner *runner, const struct test_record *test) {
  struct run *run = runner->run;
  struct witness witness = {0};
  for (size_t i = 0; i < test->input_count; i++) {
    const struct input_record *input = &test->inputs[i];
    VECTOR_PUSH(witness.inputs,
                (struct witness_input){input->name, "", witness.bytes.count, input->bytes.count});
    wire_put_raw(&witness.bytes, input->bytes.at, input->bytes.count);
  }
  for (size_t i = 0; i < test->failed_allocation_count; i++)
    VECTOR_PUSH(witness.failed_allocations, test->failed_allocations[i]);
  run->recorder.kinds_met = (finding_set){0};
  struct rerun rerun;
  rerun_start(&rerun, run->exec, &witness, &runner->options.arguments);
  bool has_exited = follow(runner, &rerun) == ENDING_EXIT;
  // The harness may have gained, lost or resized an input, so they are matched by name too.
  rerun_start_by_name(&rerun, run->exec, &witness, &runner->options.arguments);
  has_exited &= follow(runner, &rerun) == ENDING_EXIT;
  witness_free(&witness);
  collect_if_due(run);
  return (struct test_verdict){
      has_exited && (runner->options.allocations_fail || !test->failed_allocation_count),
      run->recorder.kinds_met};
}

static uint64_t digest_of(const struct test_record *test) {
  uint64_t digest = test->input_count;
  for (size_t input = 0; input < test->input_count; input++) {
    const struct input_record *at = &test->inputs[input];
    digest = digest_add(digest_add_text(digest, at->name), at->bytes.count);
    for (size_t i = 0; i < at->bytes.count; i++)
      digest = digest_add(digest, at->bytes.at[i]);
  }
  for (size_t i = 0; i < test->failed_allocation_count; i++)
    digest = digest_add(digest, test->failed_allocations[i]);
  return digest | 1;
}

struct test_verdict test_runner_run(struct test_runner *runner, const struct test_record *test) {
  uint64_t *number = map_slot(&runner->numbers, digest_of(test));
  if (!*number) {
    VECTOR_PUSH(runner->verdicts, run_test(runner, test));
    *number = runner->verdicts.count;
  }
  return runner->verdicts.at[*number - 1];
}

const struct listed_finding *test_runner_findings(const struct test_runner *runner, size_t *count) {
  *count = runner->run->ledger.findings.count;
  return runner->run->ledger.findings.at;
}

byte_vector test_runner_take_findings(struct test_runner *runner) {
  byte_vector findings = runner->run->ledger.outbox;
  runner->run->ledger.outbox = (byte_vector){0};
  return findings;
}

void run_adopt_findings(struct run *run, const byte_vector *findings, bool goes_on) {
  u32_vector numbers = {0};
  if (!goes_on || !run->ledger.tests)
    outbox_adopt(&run->ledger, wire_of(findings), &numbers);
  VECTOR_FREE(numbers);
}
