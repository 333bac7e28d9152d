// Moves the start of the fuzzer's runs past what they all do first.
#include "explore/fuzzer/fuzzer.h"
#include "features/concolic/seeds.h"
#include "features/coroutines.h"
#include "features/fuzz/mutants.h"

enum {
  SAMPLES = 32, // of the corpus, of which three quarters must fit a late
  LEAST_TURN = 500,
  LEAST_SAVING = 1000, // instructions
  MOST_CONDITIONS = 128,
  MOST_WORK = 1 << 18, // of the solver
  MOST_STEPS = 512,    // beyond those that make the inputs
};

// A fuzz target may set things up in its first call, which libFuzzer pays for only once. So the
// runs become second calls if those are shorter.
static void try_second_call(struct fuzzer *fuzzer, const struct member *member, uint64_t limit) {
  struct runner *runner = &fuzzer->runner;
  struct mutants *mutants = mutants_of(runner->exec);
  struct given_inputs twice = {0};
  for (unsigned call = 0; call < 2; call++)
    VECTOR_EACH (value, member->inputs.values)
      VECTOR_PUSH(twice.values, *value);
  uint64_t first = runner_run(runner, &member->inputs, limit).instructions;
  mutants->calls_again = true;
  runner_run(runner, &twice, limit);
  mutants->calls_again = false;
  VECTOR_FREE(twice.values);
  struct state *earlier = runner->start;
  if (!mutants->second_call)
    return;
  runner->start = mutants->second_call;
  mutants->second_call = NULL;
  struct outcome second = runner_run(runner, &member->inputs, limit);
  bool pays = second.ending == ENDING_EXIT && !second.fault &&
              second.instructions + max_u64(LEAST_SAVING, first / 8) < first;
  if (pays && !runner->first)
    runner->first = earlier;
  else
    exec_release(runner->exec, pays ? earlier : runner->start);
  runner->start = pays ? runner->start : earlier;
  if (pays) {
    runner->set_up += first;
    wire_put_raw(&fuzzer->earlier_calls, member->bytes.at, member->bytes.count);
  }
}

static bool mostly_fits(struct fuzzer *fuzzer, struct late_start *late) {
  unsigned fitting = 0;
  for (unsigned i = 0; i < SAMPLES; i++) {
    size_t index = (2 * i + 1) * fuzzer->corpus.members.count / (2 * SAMPLES);
    struct seed seed = {.inputs = fuzzer->corpus.members.at[index]->inputs};
    fitting += late_start_fits(late, fuzzer->runner.exec, &seed);
  }
  return 4 * fitting >= 3 * SAMPLES;
}

// Follows the member symbolically, for as long as most others would have gone the same way.
static void cut_late_start(struct fuzzer *fuzzer, const struct member *member,
                           uint64_t instructions) {
  struct runner *runner = &fuzzer->runner;
  struct exec *exec = runner->exec;
  struct seed seed = {SEED_NAMED, .inputs = member->inputs};
  struct state *state = exec_copy(exec, runner->start), *latest = NULL;
  struct late_start late = {0};
  uint64_t before = runner->counters.instructions, steps = exec->steps,
           work = runner->counters.work, done = 0;
  seeding_of(exec, state)->seed = &seed; // but it is not STATE_SEEDED, so sizes stay symbolic
  for (runner->fault = 0; !fuzzer_must_stop(fuzzer);) {
    exec->hurries = true;
    runner_take_turn(runner, state, max_u64(LEAST_TURN, done / 16));
    exec->hurries = false;
    late_start_describe(&late, exec, state);
    if (state->ending || state->pending || runner->fault || has_coroutines(exec, state) ||
        runner->counters.work - work > MOST_WORK || late.conditions.count > MOST_CONDITIONS ||
        exec->steps - steps > MOST_STEPS + 4 * state->past.input_bytes + done / 256 ||
        done > instructions || !mostly_fits(fuzzer, &late))
      break;
    if (latest)
      exec_release(exec, latest);
    latest = exec_copy(exec, state);
    tree_retain(latest->lineage = state->lineage);
    done = runner->counters.instructions - before;
  }
  exec_release(exec, state);
  if (latest && done >= LEAST_SAVING) {
    late_start_describe(&runner->late, exec, latest);
    lineage_release(exec, latest->lineage);
    latest->lineage = NULL;
    late_start_cut(&runner->late, exec, latest);
    runner->skipped = runner->late.state ? done : 0;
  } else if (latest) {
    exec_release(exec, latest);
  }
  late_start_free(&late, exec);
}

void fuzzer_move_start(struct fuzzer *fuzzer) {
  struct runner *runner = &fuzzer->runner;
  const struct member *richest = fuzzer->corpus.members.at[0];
  VECTOR_EACH (member, fuzzer->corpus.members)
    richest = (*member)->edges.count > richest->edges.count ? *member : richest;
  uint64_t instructions = richest->instructions + runner->skipped;
  late_start_free(&runner->late, runner->exec);
  runner->skipped = 0;
  if (fuzzer->run->program->is_fuzz_target)
    try_second_call(fuzzer, richest, fuzzer_limit(fuzzer) + 2 * instructions);
  cut_late_start(fuzzer, richest, instructions);
}
