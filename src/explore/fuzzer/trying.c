// What becomes of an input that has been run: a finding, a member of the corpus, or nothing.
#include "base/text.h"
#include "explore/fuzzer/fuzzer.h"
#include "features/concolic/seeds.h"
#include "features/fuzz/mutants.h"

enum {
  LEAST_LIMIT = 1 << 18, // instructions of a run
  LIMIT_PER_MEAN = 16,
  LONG_LIMIT = 1 << 26,
  OVERTIME_SHARE = 8,
  LONGEST_TOKEN = 24,
};

bool fuzzer_must_stop(struct fuzzer *fuzzer) {
  const struct runner *runner = &fuzzer->runner;
  struct counters *counters = &fuzzer->run->recorder.totals.counters;
  counters->fuzzer_runs += runner->runs - fuzzer->counted_runs;
  counters->fuzzer_instructions += runner->counters.instructions - fuzzer->counted_instructions;
  fuzzer->counted_runs = runner->runs;
  fuzzer->counted_instructions = runner->counters.instructions;
  return run_must_stop(fuzzer->run, &(enum loss_reason){0}) || runner->counters.threads;
}

uint64_t fuzzer_limit(const struct fuzzer *fuzzer) {
  const struct fuzz_corpus *corpus = &fuzzer->corpus;
  return LEAST_LIMIT + LIMIT_PER_MEAN * corpus->instructions / (corpus->members.count + 1);
}

// Has the search's executor run the list, which writes its findings and perhaps its test.
static void publish(struct fuzzer *fuzzer, const byte_vector *list, uint64_t instructions,
                    bool needs_test) {
  struct run *run = fuzzer->run;
  if (fuzzer->runner.counters.threads)
    return;
  struct given_inputs all = {0}, given = {.may_be_short = true};
  inputs_get(wire_of(list), &all);
  VECTOR_EACH (value, all.values)
    if (value->count)
      VECTOR_PUSH(given.values, *value);
  uint64_t before = symbolic_effort(run->exec, 0);
  // Like the fuzzer's own run, it then gives up following unset bits through a long loop.
  mutants_of(run->exec)->unset_uses = 0;
  feature_listen(run->exec, FEATURE_mutants, true);
  run_given_trial(run, &given, instructions + fuzzer->runner.skipped + fuzzer->runner.set_up,
                  needs_test);
  feature_listen(run->exec, FEATURE_mutants, false);
  run->fuzzing.other_effort += symbolic_effort(run->exec, 0) - before;
  VECTOR_FREE(all.values);
  VECTOR_FREE(given.values);
}

static void note_find(struct fuzzer *fuzzer) {
  fuzzer->finds++;
  fuzzer->effort_at_find = runner_effort(&fuzzer->runner);
}

// The part of an input that differs from its parent's.
static void learn_token(struct fuzzer *fuzzer, const struct given_inputs *inputs,
                        const struct given_inputs *parent) {
  for (size_t i = 0; i < min_u64(inputs->values.count, parent->values.count); i++) {
    struct given_input fresh = inputs->values.at[i], old = parent->values.at[i];
    for (; fresh.count && old.count && *fresh.bytes == *old.bytes; fresh.count--, old.count--)
      fresh.bytes++, old.bytes++;
    while (fresh.count && old.count && fresh.bytes[fresh.count - 1] == old.bytes[old.count - 1])
      fresh.count--, old.count--;
    if (fresh.count >= 2 && fresh.count <= LONGEST_TOKEN && !input_is_resizable(parent, i + 1))
      dictionary_add(&fuzzer->dictionary, TOKENS_LEARNT, fresh.bytes, fresh.count);
  }
}

static struct outcome run_list(struct fuzzer *fuzzer, const byte_vector *list, uint64_t limit) {
  struct given_inputs inputs = {0};
  inputs_get(wire_of(list), &inputs);
  struct outcome outcome = runner_run(&fuzzer->runner, &inputs, limit);
  VECTOR_FREE(inputs.values);
  return outcome;
}

static void report_fault(struct fuzzer *fuzzer, const byte_vector *list, struct outcome outcome,
                         enum offer_source source) {

  byte_vector least = {0};
  wire_put_raw(&least, list->at, list->count);
  if (source == OFFER_FOUND) {
    size_t findings = fuzzer->run->ledger.findings.count;
    shrink(fuzzer, &least, NULL, outcome.fault);
    publish(fuzzer, &least, outcome.instructions, false);
    if (fuzzer->run->ledger.findings.count == findings && fuzzer->earlier_calls.count) {
      bytes_replace(&least, 0, 0, fuzzer->earlier_calls.at, fuzzer->earlier_calls.count);
      publish(fuzzer, &least, outcome.instructions, false); // it may take those to come about
    }
    if (fuzzer->run->ledger.findings.count > findings)
      note_find(fuzzer);
  }
  map_put(&fuzzer->runner.settled, outcome.fault, true);
  VECTOR_FREE(least);
}

// Earlier faults of the same run are passed over.
void fuzzer_shrink_finding(struct fuzzer *fuzzer, const struct place *place, struct wire inputs) {
  enum { MOST_SHOWN = 100 };
  struct runner *runner = &fuzzer->runner;
  byte_vector list = {0};
  wire_put_raw(&list, inputs.at, wire_left(&inputs));
  runner->only_at = place;
  struct outcome outcome = run_list(fuzzer, &list, LONG_LIMIT);
  if (outcome.fault)
    shrink(fuzzer, &list, NULL, outcome.fault);
  runner->only_at = NULL;
  struct given_inputs least = {0};
  inputs_get(wire_of(&list), &least);
  if (list.count < wire_left(&inputs) && least.values.count == 2 && !fuzzer_must_stop(fuzzer)) {
    struct given_input data = least.values.at[1];
    char *shown = text_escape(data.bytes, min_u64(data.count, MOST_SHOWN));
    char *text = xformat("a shorter input has this finding too: \"%s\"%s", shown,
                         data.count > MOST_SHOWN ? "..." : "");
    ledger_say(&fuzzer->run->ledger, place, text);
    publish(fuzzer, &list, outcome.instructions, true);
    free(text);
    free(shown);
  }
  VECTOR_FREE(least.values);
  VECTOR_FREE(list);
}

// Takes the list over. It is that of the latest run.
static void keep(struct fuzzer *fuzzer, byte_vector *list, struct outcome outcome,
                 enum offer_source source, const struct member *parent) {
  goal_vector goals = {0};
  enum novelty novelty = fuzz_corpus_learn(&fuzzer->corpus, &goals);
  // In every other corpus that is grown afresh the members stay long.
  if ((source == OFFER_FOUND || source == OFFER_TESTED) &&
      novelty >= (fuzzer->epoch % 4 == 1 ? NEW_EDGE : NEW_EDGE_HERE)) {
    shrink(fuzzer, list, &goals, 0);
    outcome = run_list(fuzzer, list, 2 * LONG_LIMIT);
    novelty = max_u64(novelty, fuzz_corpus_learn(&fuzzer->corpus, &goals));
  }
  VECTOR_FREE(goals);
  struct member *member = fuzz_corpus_add(&fuzzer->corpus, list, outcome.instructions);
  member->has_new_edge = novelty >= NEW_EDGE_HERE;
  if (member->has_new_edge)
    fuzzer->effort_at_edge = runner_effort(&fuzzer->runner);
  if (novelty == NEW_EDGE)
    wire_put_bytes(&fuzzer->archive, member->bytes.at, member->bytes.count);
  if (source == OFFER_SEED || source == OFFER_TESTED_SEED)
    wire_put_bytes(&fuzzer->seeds, member->bytes.at, member->bytes.count);
  if (source == OFFER_IMPORTED || (fuzzer->epoch && novelty != NEW_EDGE))
    return;
  fuzzer->run->recorder.totals.counters.corpus++;
  wire_put_bytes(&fuzzer->run->fuzzing.news, member->bytes.at, member->bytes.count);
  if (novelty != NEW_EDGE)
    return;
  note_find(fuzzer);
  if (parent) {
    learn_token(fuzzer, &member->inputs, &parent->inputs);
    fuzzer_offer_neighbours(fuzzer, member, parent);
  }
  if (source != OFFER_TESTED && source != OFFER_TESTED_SEED)
    publish(fuzzer, &member->bytes, outcome.instructions, true);
}

// Runs that pass their limit may go on for a share of all the effort.
static struct outcome run_patiently(struct fuzzer *fuzzer, const struct given_inputs *inputs,
                                    uint64_t limit) {
  struct runner *runner = &fuzzer->runner;
  struct outcome outcome =
      runner_run(runner, inputs, min_u64(limit, run_instructions_left(fuzzer->run)));
  while (!outcome.ending && outcome.instructions < LONG_LIMIT && !runner_is_full(runner) &&
         !fuzzer_must_stop(fuzzer) &&
         (fuzzer->overtime + outcome.instructions) * OVERTIME_SHARE < runner_effort(runner)) {
    uint64_t before = outcome.instructions;
    outcome = runner_go_on(runner, before);
    fuzzer->overtime += outcome.instructions - before;
  }
  return outcome;
}

// The search's executor can tell a hang from a long run, and is asked ever less often.
static bool may_hang(struct fuzzer *fuzzer) {
  const struct frame *frame = state_thread(fuzzer->runner.state)->frame;
  while (frame->caller && frame->function->in_runtime)
    frame = frame->caller;
  uint64_t times = ++*map_slot(&fuzzer->slow_places, (uintptr_t)frame->function);
  return !(times & (times - 1));
}

static bool consider(struct fuzzer *fuzzer, const struct given_inputs *inputs, uint64_t limit,
                     enum offer_source source, const struct member *parent) {
  struct outcome outcome = run_patiently(fuzzer, inputs, limit);
  bool is_slow = !outcome.ending && may_hang(fuzzer);
  bool is_whole = outcome.ending == ENDING_EXIT || outcome.ending == ENDING_LOST;
  bool is_new =
      is_whole && (!fuzzer->corpus.members.count || fuzz_corpus_has_news(&fuzzer->corpus));
  if ((!is_new && !outcome.fault && !is_slow) || fuzzer_must_stop(fuzzer))
    return false;
  byte_vector list = {0};
  runner_put_taken(&fuzzer->runner, &list);
  if (outcome.fault) {
    report_fault(fuzzer, &list, outcome, source);
    fuzzing_offer(&fuzzer->run->fuzzing, source, wire_of(&list)); // it may have more to give
  } else if (is_new && list.count) { // a run can be lost before its first input
    keep(fuzzer, &list, outcome, source, parent);
  } else if (!outcome.ending) {
    publish(fuzzer, &list, limit, false);
  }
  VECTOR_FREE(list);
  return is_new || outcome.fault;
}

bool fuzzer_try(struct fuzzer *fuzzer, const struct given_inputs *inputs,
                const struct member *parent) {
  uint64_t runs = fuzzer->runner.runs;
  return consider(fuzzer, inputs, fuzzer_limit(fuzzer) + 2 * parent->instructions, OFFER_FOUND,
                  parent) ||
         (mutants_of(fuzzer->runner.exec)->mismatches.count && fuzzer->runner.runs == runs + 1 &&
          fuzzer_repair(fuzzer, parent));
}

bool fuzzer_take_offer(struct fuzzer *fuzzer) {
  struct fuzzing *fuzzing = &fuzzer->run->fuzzing;
  struct wire rest = wire_of(&fuzzing->offers);
  if (wire_left(&rest) == fuzzing->offers_read) {
    fuzzing->offers.count = fuzzing->offers_read = 0;
    return false;
  }
  rest.at += fuzzing->offers_read;
  enum offer_source source = wire_get(&rest);
  struct wire offered = wire_get_bytes(&rest);
  fuzzing->offers_read = (size_t)(rest.at - fuzzing->offers.at);
  byte_vector list = {0}; // more may be offered meanwhile
  struct given_inputs inputs = {0};
  wire_put_raw(&list, offered.at, wire_left(&offered));
  inputs_get(wire_of(&list), &inputs);
  uint64_t finds = fuzzer->finds;
  consider(fuzzer, &inputs, source == OFFER_FOUND ? fuzzer_limit(fuzzer) : LONG_LIMIT, source,
           NULL);
  if (source == OFFER_TESTED) {
    fuzzer->yields[SEARCHING].finds += fuzzer->finds - finds;
    fuzzer->finds = finds;
  }
  VECTOR_FREE(inputs.values);
  VECTOR_FREE(list);
  return true;
}
