// A run's use of the proof through its loops' invariants.
#include "explore/run.h"
#include "features/induction/proof.h"

static mode_set modes_of(const struct run *run) {
  const struct firmware *firmware = &run->program->firmware;
  return explore_modes(run->options) | mode_if(run->program->plain, MODE(FAULT_PASSES)) |
         mode_if(firmware->devices.count || firmware->handlers.count, MODE(FIRMWARE));
}

struct proof *induction_start(struct run *run, const struct exec_options *options) {
  bool is_barred = mode_obstacle(MODE(INDUCTION), modes_of(run));
  return proof_new(run->program, options, &run->solver_options, &run->options->arguments,
                   is_barred ? 0 : run->options->max_proof_paths);
}

// If nothing else kept the proof from being tried, threads did.
static const char *obstacle(const struct run *run) {
  return run->options->max_proof_paths
             ? mode_obstacle(MODE(INDUCTION), modes_of(run) | MODE(THREADS))
             : "no paths are allowed for a proof";
}

static void report(struct run *run, const struct alarm *alarm) {
  struct place place = place_of(run->program, alarm->location);
  if (ledger_find(&run->ledger, alarm->kind, &place) ||
      ledger_is_suppressed(&run->ledger, alarm->kind, &place))
    return;
  const struct witness *witness = &alarm->witness;
  struct input_record *inputs = xcalloc(witness->inputs.count + 1, sizeof *inputs);
  for (size_t i = 0; i < witness->inputs.count; i++) {
    const struct witness_input *input = &witness->inputs.at[i];
    inputs[i] = (struct input_record){
        input->name, {witness->bytes.at + input->first, input->count}, input->layout};
  }
  struct test_record test = {.outcome = OUTCOME_FINDING,
                             .unpredictable = "it starts a turn from values that were made up",
                             .inputs = inputs,
                             .input_count = witness->inputs.count,
                             .snapshot = &witness->snapshot};
  char *message = xformat("the invariant %s, though no input was found on which it fails: it "
                          "would be false %s",
                          alarm->is_on_entry ? "does not follow from what is known before its loop"
                                             : "is not inductive",
                          alarm->text);
  struct finding_record finding = {.kind = alarm->kind,
                                   .place = place,
                                   .message = message,
                                   .conditional = true,
                                   .unconfirmable = "no input is known to lead to these values",
                                   .stack = &(struct stack_entry){place, false},
                                   .stack_count = 1};
  ledger_add_test(&run->ledger, &test, &finding);
  free(message);
  free(inputs);
}

// This comes after the last checkpoint, so a later session may still find a real failure instead.
void induction_conclude(struct run *run) {
  const struct run_setup *setup = run->options->setup;
  if (!run->proof)
    return;
  if (!run->proof->was_tried) {
    char *text = xformat("invariants are checked, but not by induction: %s", obstacle(run));
    ledger_say(&run->ledger, NULL, text);
    free(text);
    return;
  }
  VECTOR_PUSH(run->recorder.assumptions,
              "a loop with an invariant may never end, and that is no finding");
  if (setup && setup->shards && !run->only_gathers)
    return;
  VECTOR_EACH (alarm, run->proof->alarms)
    if (alarm->kind == FINDING_INVARIANT && alarm->is_at_head && !run->ledger.wants_stop)
      report(run, alarm);
}
