#include "explore/record/recorder.h"

#include "explore/record/recheck.h"
#include "features/concolic/concolic.h"
#include "features/merge/merge.h"
#include "features/reuse.h"

#include <string.h>

// Besides findings' numbers and FOLDED_ELSEWHERE, the map of findings holds these.
enum { MARK_OPEN = UINT32_MAX, MARK_SILENCED = UINT32_MAX - 1, MARK_RECHECKED = UINT32_MAX - 2 };

enum { MOST_RECHECKS = 16 };

// On one line. Each cause costs a test, and each use of unset bits a run of that test.
enum { MOST_CAUSES = 1024, MOST_TRACED_USES = 32 };

enum { STACK_ENDS = 32 }; // calls kept at each end of a deep stack

typedef VECTOR(struct stack_entry) stack_vector;

struct place place_of(const struct program *program, uint32_t location) {
  const struct location *at = &program->locations.at[location];
  return (struct place){at->file, at->directory, at->function, at->line, at->column};
}

// A place is a line of a file or, without debug information, a function. Names are interned.
static uint64_t key_of_place(const struct place *place, uint64_t salt) {
  return hash_u64(hash_u64(hash_u64((uintptr_t)(place->line ? place->file : place->function)) +
                           place->line) +
                  salt) |
         1;
}

static uint64_t place_key(const struct program *program, uint32_t location, uint64_t salt) {
  struct place place = place_of(program, location);
  return key_of_place(&place, salt);
}

static uint64_t *finding_slot(struct recorder *recorder, enum finding_kind kind,
                              uint32_t location) {
  struct ledger *ledger = recorder->ledger;
  // A finding may have come from elsewhere.
  size_t listed = ledger->findings.count + ledger->folded.count;
  while (UNLIKELY(recorder->findings_seen != listed) && recorder->open_places.count) {
    uint64_t *open = map_slot(&recorder->findings, VECTOR_POP(recorder->open_places));
    *open = *open == MARK_OPEN ? 0 : *open;
  }
  recorder->findings_seen = listed;
  uint64_t key = place_key(recorder->program, location, kind);
  uint64_t *slot = map_slot(&recorder->findings, key);
  if (*slot)
    return slot;
  struct place place = place_of(recorder->program, location);
  // Only the plain program can tell whose a rewritten one's fault is.
  uint32_t number = recorder->program->plain || recorder->options->repeat_findings
                        ? 0
                        : ledger_find(ledger, kind, &place);
  bool is_silenced = finding_set_has(recorder->options->unchecked, kind) ||
                     ledger_is_suppressed(ledger, kind, &place);
  *slot = is_silenced ? MARK_SILENCED : number ? number : MARK_OPEN;
  if (*slot == MARK_OPEN)
    VECTOR_PUSH(recorder->open_places, key);
  return slot;
}

static bool is_open(const struct recorder *recorder, uint64_t slot) {
  return recorder->is_recheck ? slot != MARK_SILENCED : slot == MARK_OPEN;
}

static bool is_wanted(void *context, enum finding_kind kind, uint32_t location) {
  return is_open(context, *finding_slot(context, kind, location));
}

static bool tells_causes_apart(const struct recorder *recorder) {
  return recorder->ledger->observer && recorder->ledger->observer->claim;
}

// The slot of the fault's cause, or that of its place if nothing else tells it apart.
static uint64_t *cause_slot(struct recorder *recorder, const struct fault *fault,
                            struct cause *cause) {
  struct program *program = recorder->program;
  uint64_t *slot = finding_slot(recorder, fault->kind, fault->location);
  *cause = *slot != MARK_SILENCED && tells_causes_apart(recorder)
               ? cause_of(recorder->exec, &recorder->facts, fault)
               : (struct cause){0};
  if (!cause->object.location && !cause->call)
    return slot;
  uint64_t place = place_key(program, fault->location, fault->kind);
  uint64_t object = (uint64_t)cause->object.location << 32 | cause->object.call;
  uint64_t key = digest_add(digest_add(place, object), cause->call) | 1;
  bool is_traced = fault->kind == FINDING_UNINITIALISED_READ;
  if (!map_find(&recorder->findings, key) &&
      ++*map_slot(&recorder->cause_counts, place) > (is_traced ? MOST_TRACED_USES : MOST_CAUSES))
    return slot;
  slot = map_slot(&recorder->findings, key);
  if (!*slot && !is_traced && !program->plain) {
    struct place at = place_of(program, fault->location);
    *slot = ledger_find_cause(recorder->ledger, fault->kind, &at,
                              cause_describe(recorder, fault, cause).key);
  }
  if (!*slot) {
    *slot = MARK_OPEN;
    VECTOR_PUSH(recorder->open_places, key);
  }
  return slot;
}

static bool wants_cause(void *context, const struct fault *fault) {
  return is_open(context, *cause_slot(context, fault, &(struct cause){0}));
}

static struct bytes bytes_of(const byte_vector *vector) {
  return (struct bytes){vector->at, vector->count};
}

static struct tree_counts *leaf_of(const struct recorder *recorder, const struct state *state) {
  return &exec_fork_tree(recorder->exec)->at[state->leaf].counts;
}

// Returns whether it is one that has not been counted before.
static bool count_path(struct recorder *recorder, const struct state *state) {
  bool is_new = !state_is(state, STATE_TRIAL) && concolic_is_new_ending(recorder->exec, state);
  recorder->totals.paths += is_new;
  leaf_of(recorder, state)->paths += is_new;
  reuse_count_paths(state, is_new);
  return is_new;
}

// The newest test follows the state's path.
static void credit_test(struct recorder *recorder, const struct state *state, bool is_finding) {
  uint32_t test = recorder->ledger->tests;
  struct tree_counts *leaf = leaf_of(recorder, state);
  if (!leaf->tests++)
    leaf->test = test;
  if (is_finding && !leaf->findings++)
    leaf->finding_test = test;
  VECTOR_EACH (discovery, recorder->witness.discoveries)
    coverage_credit_test(recorder->exec, *discovery, test);
}

// The record lasts until the next test.
static struct test_record make_test(struct recorder *recorder, const struct state *state,
                                    struct path *path, enum test_outcome outcome,
                                    uint32_t finding) {
  struct witness *witness = &recorder->witness;
  witness_fill(witness, recorder->exec, state, path);
  recorder->inputs.count = 0;
  VECTOR_EACH (input, witness->inputs)
    VECTOR_PUSH(recorder->inputs,
                (struct input_record){
                    input->name, {witness->bytes.at + input->first, input->count}, input->layout});
  struct test_record test = {.outcome = outcome,
                             .exit_status = witness->exit_status,
                             .finding = finding,
                             .unpredictable = witness->unpredictable,
                             .failed_allocations = witness->failed_allocations.at,
                             .failed_allocation_count = witness->failed_allocations.count,
                             .inputs = recorder->inputs.at,
                             .input_count = recorder->inputs.count,
                             .snapshot = &witness->snapshot,
                             .script = bytes_of(&witness->script),
                             .standard_output = bytes_of(&witness->output[0]),
                             .standard_error = bytes_of(&witness->output[1])};
  return test;
}

static void offer_witness(struct recorder *recorder, enum offer_source source) {
  if (!recorder->fuzzing || !recorder->fuzzing->is_on)
    return;
  byte_vector list = {0};
  witness_put_inputs(&recorder->witness, &list);
  fuzzing_offer(recorder->fuzzing, source, wire_of(&list));
  VECTOR_FREE(list);
}

void record_offer(struct recorder *recorder, const struct state *state, enum offer_source source) {
  witness_fill_inputs(&recorder->witness, recorder->exec, state, state->path);
  offer_witness(recorder, source);
}

// Only one call of a fuzz target is shrunk, which has two inputs.
static void offer_for_shrinking(struct recorder *recorder, const struct fault *fault) {
  if (!recorder->fuzzing || !recorder->fuzzing->is_on || !recorder->program->is_fuzz_target ||
      recorder->witness.inputs.count != 2 || recorder->witness.inputs.at[1].count < 2)
    return;
  byte_vector list = {0};
  witness_put_inputs(&recorder->witness, &list);
  wire_put(&recorder->fuzzing->found, fault->location);
  wire_put_bytes(&recorder->fuzzing->found, list.at, list.count);
  VECTOR_FREE(list);
}

static void write_test(struct recorder *recorder, const struct state *state, struct path *path,
                       enum test_outcome outcome, uint32_t finding) {
  struct test_record test = make_test(recorder, state, path, outcome, finding);
  ledger_add_test(recorder->ledger, &test, NULL);
  credit_test(recorder, state, false);
  if (state->depth || !state_is(state, STATE_TRIAL)) // a seed is offered as such
    offer_witness(recorder, outcome == OUTCOME_PARTIAL ? OFFER_FOUND : OFFER_TESTED);
}

// Writes tests on `path` for the branches that were merged into it and have none.
static void test_merged_paths(struct recorder *recorder, const struct state *state,
                              struct path *path, enum test_outcome outcome, uint32_t finding) {
  if (!merged_of(recorder->exec, state)->untested ||
      (recorder->options->tests == TESTS_NONE && !recorder->options->target))
    return;
  for (struct path *covering; !recorder->ledger->failed && !recorder->ledger->wants_stop &&
                              (covering = merge_path_for_untested(recorder->exec, state, path));) {
    write_test(recorder, state, covering, outcome, finding);
    path_release(recorder->solver, covering);
  }
}

static bool deserves_test(const struct recorder *recorder, bool is_new_path, bool covered_new) {
  enum test_policy policy = recorder->options->tests;
  return (policy == TESTS_ALL && is_new_path) || (policy != TESTS_NONE && covered_new);
}

static stack_vector stack_of(struct recorder *recorder, const struct state *state,
                             const struct fault *fault) {
  struct program *program = recorder->program;
  u32_vector calls = {0};
  stack_vector stack = {0};
  exec_fault_stack(recorder->exec, state, fault, &calls);
  for (size_t i = 0; i < calls.count; i++) {
    if (i == STACK_ENDS && calls.count > 3 * (size_t)STACK_ENDS) {
      i = calls.count - STACK_ENDS;
      char *gap = xformat("(%zu more calls)", i - STACK_ENDS);
      VECTOR_PUSH(stack,
                  (struct stack_entry){{"", "", names_intern(&program->names, gap), 0, 0}, false});
      free(gap);
    }
    for (uint32_t at = calls.at[i]; at; at = program->locations.at[at].inlined_at)
      VECTOR_PUSH(
          stack, (struct stack_entry){place_of(program, at), program->locations.at[at].in_runtime});
  }
  VECTOR_FREE(calls);
  return stack;
}

static void write_finding(struct recorder *recorder, const struct state *state,
                          const struct fault *fault, const struct cause *cause) {
  struct program *program = recorder->program;
  struct test_record test = make_test(recorder, state, fault->witness, OUTCOME_FINDING, 0);
  stack_vector stack = stack_of(recorder, state, fault);
  note_vector notes = {0};
  VECTOR_EACH (note, fault->more_notes)
    note_add(program, &notes, *note);
  for (size_t i = 0; i < COUNT_OF(fault->notes); i++)
    note_add(program, &notes, fault->notes[i]);
  cause_add_notes(program, fault, cause, &notes);
  struct finding_record finding = {.kind = fault->kind,
                                   .place = place_of(program, fault->location),
                                   .message = fault->message,
                                   .conditional = recorder->witness.untrue_example ||
                                                  recorder->options->is_conditional,
                                   .unconfirmable = fault->unconfirmable,
                                   .stack = stack.at,
                                   .stack_count = stack.count,
                                   .notes = notes.at,
                                   .note_count = notes.count,
                                   .label = fault->label,
                                   .cause = cause_describe(recorder, fault, cause)};
  if (recorder->ledger->wants_stop) {
    outbox_put_test(&recorder->ledger->outbox, &test, &finding);
  } else {
    ledger_add_test(recorder->ledger, &test, &finding);
    credit_test(recorder, state, finding.test != 0);
    if (finding.test)
      offer_for_shrinking(recorder, fault);
  }
  VECTOR_FREE(notes);
  VECTOR_FREE(stack);
}

// Returns what the fault's slot is to hold from now on.
static uint64_t record_cause(struct recorder *recorder, const struct state *state,
                             const struct fault *fault, struct cause cause) {
  struct ledger *ledger = recorder->ledger;
  struct place place = place_of(recorder->program, fault->location);
  if (fault->kind == FINDING_UNINITIALISED_READ && tells_causes_apart(recorder))
    cause = (struct cause){.object = unset_origin(recorder, state, fault)};
  uint64_t key = cause_describe(recorder, fault, &cause).key;
  bool is_held = ledger->wants_stop; // for the run's next session
  if (recorder->options->repeat_findings || !ledger_find_cause(ledger, fault->kind, &place, key))
    write_finding(recorder, state, fault, &cause);
  if (is_held)
    return MARK_SILENCED;
  return recorder->options->repeat_findings && fault->ends_path
             ? MARK_OPEN
             : ledger_find_cause(ledger, fault->kind, &place, key);
}

// A place is tried again with other inputs, since passes join the failing ends of several checks.
static void record_rewritten_fault(struct recorder *recorder, const struct state *state,
                                   const struct fault *fault, uint64_t *slot, uint32_t call) {
  bool tested = fault->ends_path && deserves_test(recorder, !state_is(state, STATE_TRIAL),
                                                  state->coverage.is_new && !fault->survived);
  bool repeats = fault->ends_path && recorder->options->repeat_findings;
  bool skipped = *slot != MARK_OPEN && !tested && !repeats;
  // If all that were tried here are silenced, this one may be another, and nothing else says so.
  if (skipped && *slot == MARK_RECHECKED && fault->ends_path && !recorder->ledger->findings.count)
    record_loss(recorder, LOSS_UNCONFIRMED_FAULT, finding_kind_name(fault->kind), fault->location,
                1);
  if (recorder->ledger->wants_stop && *slot == MARK_OPEN)
    record_loss(recorder, LOSS_STOP_ON_FINDING, "", 0, 1);
  if (recorder->ledger->wants_stop || skipped)
    return;
  witness_fill(&recorder->witness, recorder->exec, state, fault->witness);
  const struct ledger *ledger = recorder->ledger;
  size_t tests = ledger->tests, findings = ledger->findings.count;
  enum recheck_result result = recheck_fault(recorder, fault, tested);
  if (ledger->tests > tests)
    credit_test(recorder, state, ledger->findings.count > findings);
  if (result == RECHECK_UNDECIDED || (result == RECHECK_REFUTED && fault->ends_path))
    record_loss(recorder, LOSS_UNCONFIRMED_FAULT, finding_kind_name(fault->kind), fault->location,
                1);
  uint64_t tries = ++*map_slot(&recorder->rechecks, place_key(recorder->program, fault->location,
                                                              (uint64_t)call << 8 | fault->kind));
  if (*slot == MARK_OPEN && (tries == MOST_RECHECKS || result == RECHECK_UNDECIDED ||
                             (result == RECHECK_CONFIRMED && !fault->ends_path)))
    *slot = MARK_RECHECKED;
}

static uint32_t finding_number(uint64_t slot) { return slot < MARK_RECHECKED ? (uint32_t)slot : 0; }

static void record_fault(void *context, struct state *state, const struct fault *fault) {
  struct recorder *recorder = context;
  struct cause cause;
  uint64_t *slot = cause_slot(recorder, fault, &cause);
  if (fault->ends_path)
    count_path(recorder, state);
  finding_set_add(&recorder->kinds_met, fault->kind);
  if (recorder->options->compares && fault->ends_path && *slot == MARK_SILENCED &&
      fault->kind != FINDING_DIFFERENCE)
    record_loss(recorder, LOSS_UNSUPPORTED, "comparing two versions after an ignored fault",
                fault->location, 1);
  if (recorder->program->plain) {
    record_rewritten_fault(recorder, state, fault, slot,
                           cause.call ? cause.call : cause.object.call);
  } else if (*slot == MARK_OPEN && (!recorder->ledger->wants_stop || recorder->options->setup)) {
    *slot = record_cause(recorder, state, fault, cause);
  } else if (fault->ends_path &&
             !(recorder->options->one_test_per_finding && *slot != MARK_SILENCED) &&
             deserves_test(recorder, !state_is(state, STATE_TRIAL),
                           state->coverage.is_new && !fault->survived)) {
    write_test(recorder, state, fault->witness, OUTCOME_FINDING, finding_number(*slot));
  }
  if (fault->reaching && !recorder->program->plain && !recorder->options->one_test_per_finding)
    test_merged_paths(recorder, state, fault->reaching, OUTCOME_FINDING, finding_number(*slot));
}

void record_loss_at(struct recorder *recorder, struct loss_record loss) {
  struct names *names = &recorder->program->names;
  loss.detail = names_intern(names, loss.detail);
  loss.place = place_intern(names, loss.place);
  uint64_t *number =
      map_slot(&recorder->loss_numbers,
               key_of_place(&loss.place, hash_u64((uintptr_t)loss.detail) + loss.reason));
  if (*number) {
    recorder->losses.at[*number - 1].count += loss.count;
  } else {
    VECTOR_PUSH(recorder->losses, loss);
    *number = recorder->losses.count;
  }
  recorder->latest_loss = *number - 1;
}

void record_loss(struct recorder *recorder, enum loss_reason reason, const char *detail,
                 uint32_t location, uint64_t count) {
  record_loss_at(
      recorder, (struct loss_record){reason, detail, place_of(recorder->program, location), count});
}

static void note_loss(void *context, enum loss_reason reason, const char *detail,
                      uint32_t location) {
  struct recorder *recorder = context;
  // A query that was cut short because the run is stopping did not fail.
  bool is_cut = reason == LOSS_SOLVER_TIMEOUT;
  enum stop_request stop = is_cut ? atomic_load(recorder->options->solver.stop) : STOP_NONE;
  if (stop)
    record_loss(recorder, loss_for_stop(stop), "", 0, 1);
  else
    record_loss(recorder, reason, detail, location, 1);
}

static void pass_message(void *context, uint32_t location, const char *text) {
  struct recorder *recorder = context;
  struct place place = place_of(recorder->program, location);
  if (!recorder->is_recheck)
    ledger_say(recorder->ledger, location ? &place : NULL, text);
}

static void count_skipped(void *context, const struct state *state, uint64_t paths) {
  struct recorder *recorder = context;
  recorder->totals.paths += paths;
  leaf_of(recorder, state)->paths += paths;
  reuse_count_paths(state, (uint32_t)min_u64(paths, INT32_MAX));
}

struct exec_hooks recorder_hooks(struct recorder *recorder) {
  return (struct exec_hooks){recorder,      is_wanted,    record_fault, note_loss,
                             count_skipped, pass_message, wants_cause};
}

// The latest loss is why the state is not followed to its end.
static void record_unfinished(struct recorder *recorder, const struct state *state, bool tested) {
  const struct explore_observer *observer = recorder->ledger->observer;
  if (tested)
    write_test(recorder, state, state->path, OUTCOME_PARTIAL, 0);
  if (observer && observer->lost && !recorder->ledger->failed && recorder->losses.count)
    recorder->ledger->wants_stop |=
        observer->lost(observer->context, &recorder->losses.at[recorder->latest_loss],
                       tested ? recorder->ledger->tests : 0);
}

void record_ending(struct recorder *recorder, const struct state *state) {
  if (state->ending == ENDING_DROPPED && state->coverage.is_new)
    coverage_orphan(recorder->exec, state);
  if (state->ending != ENDING_EXIT && state->ending != ENDING_LOST && state->ending != ENDING_IDLE)
    return;
  bool is_new = count_path(recorder, state);
  recorder->totals.counters.exits += is_new && state->ending == ENDING_EXIT;
  bool tested = deserves_test(recorder, is_new, coverage_needs_test(recorder->exec, state));
  enum test_outcome outcome = state->ending == ENDING_EXIT ? OUTCOME_EXIT : OUTCOME_PARTIAL;
  if (state->ending == ENDING_LOST)
    record_unfinished(recorder, state, tested);
  else if (tested)
    write_test(recorder, state, state->path, outcome, 0);
  test_merged_paths(recorder, state, state->path, outcome, 0);
}

void record_abandoned(struct recorder *recorder, const struct state *state) {
  const struct explore_options *options = recorder->options;
  leaf_of(recorder, state)->waiting++;
  // A pending state's model is still that of the state that it was forked from.
  bool all =
      options->unfinished_tests == TESTS_ALL && !state->pending && !recorder->ledger->wants_stop;
  if ((all || state->coverage.is_new) && options->tests != TESTS_NONE &&
      options->unfinished_tests != TESTS_NONE)
    record_unfinished(recorder, state, true);
  if (state->coverage.is_new && options->unfinished_tests != TESTS_NONE)
    test_merged_paths(recorder, state, state->path, OUTCOME_PARTIAL, 0);
}

void record_test(struct recorder *recorder, const struct state *state) {
  enum test_outcome outcome = state->ending == ENDING_EXIT ? OUTCOME_EXIT : OUTCOME_PARTIAL;
  write_test(recorder, state, state->path, outcome, 0);
  test_merged_paths(recorder, state, state->path, outcome, 0);
}

void record_query(void *context, const char *kind, const char *script) {
  ledger_keep_query(((struct recorder *)context)->ledger, kind, script);
}

void recorder_free(struct recorder *recorder) {
  recheck_free(recorder->recheck);
  map_free(&recorder->rechecks);
  map_free(&recorder->findings);
  VECTOR_FREE(recorder->open_places);
  source_cache_free(&recorder->sources);
  map_free(&recorder->cause_counts);
  map_free(&recorder->facts);
  map_free(&recorder->loss_numbers);
  VECTOR_FREE(recorder->losses);
  source_coverage_free(&recorder->source);
  VECTOR_FREE(recorder->assumptions);
  VECTOR_FREE(recorder->inputs);
  witness_free(&recorder->witness);
}
