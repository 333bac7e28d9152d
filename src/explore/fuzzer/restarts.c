// The first input to take an edge hides all others that would, and its arbitrary bytes are in all
// that comes of it. So once the corpus has stalled, a new one is grown from the seeds and from
// noise. When that stalls too, it is joined by all that has ever found an edge.
#include "explore/fuzzer/fuzzer.h"
#include "features/fuzz/traces.h"

enum {
  LEAST_EPOCH = 1 << 28, // of effort
  PATIENCE = 3,          // times the effort up to the epoch's latest new edge
  FIRST_INPUTS = 8,
};

// Like a member, but with random bytes in its largest input.
static void offer_noise(struct fuzzer *fuzzer) {
  enum { MOST_BYTES = 256 };
  const struct given_inputs *inputs = &fuzz_corpus_any(&fuzzer->corpus, &fuzzer->random)->inputs;
  size_t largest = inputs->values.count - 1, most = fuzzer->run->options->max_length;
  for (size_t i = 0; i < inputs->values.count && !most; i++)
    largest = inputs->values.at[i].count > inputs->values.at[largest].count ? i : largest;
  draft_start(&fuzzer->draft, inputs);
  byte_vector *bytes = draft_edit(&fuzzer->draft, largest), list = {0};
  size_t count = most ? 1 + random_below(&fuzzer->random, min_u64(most, MOST_BYTES)) : bytes->count;
  for (bytes->count = 0; bytes->count < count;)
    VECTOR_PUSH(*bytes, (uint8_t)random_next(&fuzzer->random));
  VECTOR_EACH (value, draft_finish(&fuzzer->draft)->values)
    input_put(&list, value->name, value->bytes, value->count);
  fuzzing_offer(&fuzzer->run->fuzzing, OFFER_FOUND, wire_of(&list));
  VECTOR_FREE(list);
}

bool fuzzer_restart_if_due(struct fuzzer *fuzzer) {
  uint64_t effort = runner_effort(&fuzzer->runner);
  bool has_stalled =
      effort - fuzzer->epoch_start >= LEAST_EPOCH + fuzzer->epoch_start / 2 +
                                          PATIENCE * (fuzzer->effort_at_edge - fuzzer->epoch_start);
  // A new corpus stays empty if the program takes no noise.
  if (fuzzer->corpus.members.count ? !has_stalled : fuzzer->epoch % 2 == 0)
    return false;
  fuzzer->epoch_start = fuzzer->effort_at_edge = effort;
  if (fuzzer->epoch++ % 2) {
    fuzzing_import(&fuzzer->run->fuzzing, wire_of(&fuzzer->archive));
    return true;
  }
  for (unsigned i = 0; i < FIRST_INPUTS; i++)
    offer_noise(fuzzer);
  fuzzing_import(&fuzzer->run->fuzzing, wire_of(&fuzzer->seeds));
  fuzz_corpus_clear(&fuzzer->corpus);
  fuzzer->corpus.is_fine = true;
  traces_forget(fuzzer->runner.exec);
  map_clear(&fuzzer->replacements);
  fuzzer->compared = 0;
  return true;
}
