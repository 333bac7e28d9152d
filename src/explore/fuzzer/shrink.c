// Makes an input small while it still does what it was kept for.
#include "explore/fuzzer/fuzzer.h"

#include <string.h>

enum { PARTS = 16, MOST_RUNS_FOR_A_FAULT = 4096, PATIENCE_FOR_A_FAULT = 4 };
// A fault whose runs are long may take this much effort, and a share of all so far.
enum { FREE_EFFORT = 1 << 25, EFFORT_SHARE = 8 };

struct shrinking {
  struct fuzzer *fuzzer;
  const goal_vector *goals;
  uint64_t fault, limit, last_run, end;
  byte_vector *list;
  struct given_inputs inputs;
  struct draft draft;
};

// Takes the draft in place of the list, if it will do.
static bool take_draft(struct shrinking *shrinking) {
  struct fuzzer *fuzzer = shrinking->fuzzer;
  struct outcome outcome =
      runner_run(&fuzzer->runner, draft_finish(&shrinking->draft), shrinking->limit);
  bool is_whole = outcome.ending == ENDING_EXIT || outcome.ending == ENDING_LOST;
  bool will_do = shrinking->fault
                     ? outcome.fault == shrinking->fault
                     : is_whole && goals_are_met(fuzzer->runner.exec, shrinking->goals);
  if (outcome.fault ? outcome.fault != shrinking->fault
                    : is_whole && !will_do && fuzz_corpus_has_news(&fuzzer->corpus)) {
    byte_vector found = {0};
    runner_put_taken(&fuzzer->runner, &found);
    fuzzing_offer(&fuzzer->run->fuzzing, OFFER_FOUND, wire_of(&found));
    VECTOR_FREE(found);
  }
  if (!will_do)
    return false;
  runner_put_taken(&fuzzer->runner, shrinking->list);
  inputs_get(wire_of(shrinking->list), &shrinking->inputs);
  return true;
}

static size_t size_of(const struct shrinking *shrinking, size_t index) {
  return index < shrinking->inputs.values.count ? shrinking->inputs.values.at[index].count : 0;
}

static bool is_blank(const uint8_t *bytes, size_t count) {
  return !*bytes && memcmp(bytes, bytes + 1, count - 1) == 0;
}

// Takes out parts of that length or, where the input's size is fixed, clears them.
static bool pass(struct shrinking *shrinking, size_t index, size_t length) {
  bool has_changed = false;
  for (size_t end = size_of(shrinking, index);
       end && end <= size_of(shrinking, index) &&
       shrinking->fuzzer->runner.runs < shrinking->last_run &&
       (!shrinking->fault || runner_effort(&shrinking->fuzzer->runner) < shrinking->end) &&
       !fuzzer_must_stop(shrinking->fuzzer);) {
    size_t count = min_u64(length, end);
    end -= count;
    draft_start(&shrinking->draft, &shrinking->inputs);
    byte_vector *bytes = draft_edit(&shrinking->draft, index);
    if (input_is_resizable(&shrinking->inputs, index))
      bytes_replace(bytes, end, count, NULL, 0);
    else if (!is_blank(bytes->at + end, count))
      memset(bytes->at + end, 0, count);
    else
      continue;
    has_changed |= take_draft(shrinking);
  }
  return has_changed;
}

// For a fault it goes down to single bytes. For the corpus it is done coarsely.
void shrink(struct fuzzer *fuzzer, byte_vector *list, const goal_vector *goals, uint64_t fault) {
  uint64_t effort = runner_effort(&fuzzer->runner);
  struct shrinking shrinking = {fuzzer,
                                goals,
                                fault,
                                .list = list,
                                .limit = (fault ? PATIENCE_FOR_A_FAULT : 1) * fuzzer_limit(fuzzer) +
                                         2 * fuzzer->runner.latest_instructions,
                                .last_run = fuzzer->runner.runs + MOST_RUNS_FOR_A_FAULT,
                                .end = effort + effort / EFFORT_SHARE + FREE_EFFORT};
  inputs_get(wire_of(list), &shrinking.inputs);
  for (size_t index = 0; index < shrinking.inputs.values.count; index++) {
    if (input_is_resizable(&shrinking.inputs, index + 1) ||
        (!fault && !input_is_resizable(&shrinking.inputs, index)))
      continue;
    for (size_t length = (size_of(&shrinking, index) + 1) / 2;
         length && (fault || length * PARTS >= size_of(&shrinking, index));)
      if (!pass(&shrinking, index, length) || !fault || length > 1)
        length /= 2;
  }
  VECTOR_FREE(shrinking.inputs.values);
  draft_free(&shrinking.draft);
}
