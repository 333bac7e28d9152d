// A batch of random mutations of one member of the corpus.
#include "explore/fuzzer/fuzzer.h"
#include "features/fuzz/mutants.h"
#include "kernel/tables.h"

#include <assert.h>
#include <math.h>
#include <string.h>

enum {
  BATCH_EFFORT = 1 << 21,
  LEAST_BATCH = 4,
  NEIGHBOURS = 3, // bytes
  MOST_CHANGES = 4,
  FREE_GROWTH = 16,
  RUNS_PER_FIND = 256,
  RUNS_PER_CROSS = 6
};

// Mostly from an input of the same name.
static struct bytes donor_bytes(void *context) {
  struct fuzzer *fuzzer = context;
  const struct given_inputs *inputs = &fuzz_corpus_any(&fuzzer->corpus, &fuzzer->random)->inputs;
  size_t count = inputs->values.count, start = random_below(&fuzzer->random, count);
  bool takes_any = !random_below(&fuzzer->random, 4);
  for (size_t i = 0; i < count; i++) {
    size_t index = (start + i) % count;
    const struct given_input *value = &inputs->values.at[index];
    if (takes_any ? !input_is_resizable(inputs, index + 1)
                  : strcmp(value->name, fuzzer->donor_name) == 0)
      return (struct bytes){value->bytes,
                            input_is_resizable(inputs, index) || !random_below(&fuzzer->random, 4)
                                ? value->count
                                : strnlen((const char *)value->bytes, value->count)};
  }
  return (struct bytes){0};
}

static void mutate_for_guest(void *context, byte_vector *bytes, size_t most, bool takes_other) {
  struct fuzzer *fuzzer = context;
  struct bytes other = takes_other ? donor_bytes(fuzzer) : (struct bytes){0};
  if (takes_other)
    bytes_replace(bytes, 0, bytes->count, other.at, min_u64(other.count, most));
  else
    havoc_mutate(&fuzzer->havoc, bytes, most);
}

void fuzzer_start_mutating(struct fuzzer *fuzzer) {
  struct mutants *mutants = mutants_of(fuzzer->runner.exec);
  fuzzer->havoc =
      (struct havoc){&fuzzer->random, &fuzzer->dictionary, fuzzer, donor_bytes, .calls = 0};
  mutants->context = fuzzer;
  mutants->mutate = mutate_for_guest;
}

static uint64_t *yield_of(struct fuzzer *fuzzer, const char *name) {
  return map_slot(&fuzzer->name_yields, digest_add_text(0, name) | 1);
}

typedef VECTOR(double) weight_vector;

// Each is the sum up to that input. One counts by its size, and by how its name has paid.
static weight_vector weigh_inputs(struct fuzzer *fuzzer, const struct given_inputs *inputs) {
  weight_vector sums = {0};
  double sum = 0;
  for (size_t i = 0; i < inputs->values.count; i++) {
    const struct given_input *value = &inputs->values.at[i];
    uint64_t yield = *yield_of(fuzzer, value->name);
    double rate = (double)((yield >> 32) + 1) / (double)((uint32_t)yield + RUNS_PER_FIND);
    // What holds the next one's size may do so by chance.
    bool is_size = input_is_resizable(inputs, i + 1);
    if (!is_size || strcmp(value->name, FUZZ_SIZE) != 0)
      sum += rate * log2((double)value->count + 2) / (is_size ? 8 : 1);
    VECTOR_PUSH(sums, sum);
  }
  return sums;
}

static size_t draw_input(struct fuzzer *fuzzer, const weight_vector *sums) {
  assert(sums->count); // a member has an input
  double drawn = ldexp((double)random_next(&fuzzer->random), -64) * VECTOR_LAST(*sums);
  size_t low = 0;
  for (size_t high = sums->count - 1; low < high;)
    if (sums->at[(low + high) / 2] > drawn)
      high = (low + high) / 2;
    else
      low = (low + high) / 2 + 1;
  return low;
}

// A buffer of fixed size is filled up with zeros, so the mutations keep to what is before those.
static void mutate_input(struct fuzzer *fuzzer, const struct given_inputs *inputs, size_t index) {
  const struct given_input *value = &inputs->values.at[index];
  byte_vector *bytes = draft_edit(&fuzzer->draft, index);
  size_t most = value->count;
  if (input_is_resizable(inputs, index))
    most = fuzzer->run->options->max_length ? fuzzer->run->options->max_length
                                            : 2 * value->count + FREE_GROWTH;
  else if (most > sizeof(uint64_t) && random_below(&fuzzer->random, 4))
    while (bytes->count && !VECTOR_LAST(*bytes))
      bytes->count--;
  fuzzer->donor_name = value->name;
  havoc_mutate(&fuzzer->havoc, bytes, most);
}

// The inputs of one member up to some name, and those of another from there on. So options that
// were found apart come together, with the counts of arguments that they need.
static void cross_lists(struct fuzzer *fuzzer, const struct given_inputs *own,
                        struct given_inputs *crossed) {
  const struct given_inputs *other = &fuzz_corpus_any(&fuzzer->corpus, &fuzzer->random)->inputs;
  if (random_below(&fuzzer->random, 2)) {
    const struct given_inputs *first = other;
    other = own;
    own = first;
  }
  size_t cut = random_below(&fuzzer->random, own->values.count),
         from = min_u64(cut, other->values.count - 1);
  cut -= cut && input_is_resizable(own, cut);
  for (size_t i = 0; i < other->values.count; i++)
    if (strcmp(other->values.at[i].name, own->values.at[cut].name) == 0 &&
        (i <= cut + 1 || strcmp(other->values.at[from].name, own->values.at[cut].name) != 0))
      from = i;
  crossed->values.count = 0;
  for (size_t i = 0; i < cut; i++)
    VECTOR_PUSH(crossed->values, own->values.at[i]);
  for (size_t i = from; i < other->values.count; i++)
    VECTOR_PUSH(crossed->values, other->values.at[i]);
}

// False if it has not given an input.
static bool mutate_by_harness(struct fuzzer *fuzzer, const struct member *member) {
  struct mutants *mutants = mutants_of(fuzzer->runner.exec);
  mutants->seed = (uint32_t)random_next(&fuzzer->random) | 1U << 31;
  fuzzer->donor_name = FUZZ_DATA;
  runner_run(&fuzzer->runner, &member->inputs, fuzzer_limit(fuzzer));
  bool has_mutated = !mutants->seed && input_is_resizable(&member->inputs, 1);
  mutants->seed = 0;
  if (has_mutated) {
    byte_vector *bytes = draft_edit(&fuzzer->draft, 1);
    bytes_replace(bytes, 0, bytes->count, mutants->bytes.at, mutants->bytes.count);
  }
  return has_mutated;
}

// A harness's own mutator gets most of the runs, unless havoc pays as well.
static bool prefers_harness(struct fuzzer *fuzzer) {
  bool pays = (fuzzer->custom.finds + 1) * fuzzer->plain.effort >=
              fuzzer->plain.finds * fuzzer->custom.effort;
  return mutants_of(fuzzer->runner.exec)->has_mutator &&
         random_below(&fuzzer->random, 8) < (pays ? 7U : 2U);
}

void fuzzer_mutate(struct fuzzer *fuzzer) {
  const struct member *member = fuzz_corpus_pick(&fuzzer->corpus, &fuzzer->random);
  const struct given_inputs *inputs = &member->inputs;
  struct draft *draft = &fuzzer->draft;
  weight_vector sums = weigh_inputs(fuzzer, inputs);
  struct given_inputs crossed = {0};
  uint64_t end = runner_effort(&fuzzer->runner) + BATCH_EFFORT;
  for (unsigned runs = 0;
       (runs < LEAST_BATCH || runner_effort(&fuzzer->runner) < end) && !fuzzer_must_stop(fuzzer);
       runs++) {
    bool crosses = inputs->values.count > 2 && !random_below(&fuzzer->random, RUNS_PER_CROSS);
    if (crosses)
      cross_lists(fuzzer, inputs, &crossed);
    draft_start(draft, crosses ? &crossed : inputs);
    bool is_custom = !crosses && prefers_harness(fuzzer) && mutate_by_harness(fuzzer, member);
    for (unsigned edits = 0; !is_custom && !crosses && edits < MOST_EDITS; edits++) {
      mutate_input(fuzzer, inputs, draw_input(fuzzer, &sums));
      if (inputs->values.count <= 1U + input_is_resizable(inputs, 1) ||
          random_below(&fuzzer->random, 3))
        break;
    }
    uint64_t finds = fuzzer->finds, before = runner_effort(&fuzzer->runner);
    if (fuzzer_try(fuzzer, draft_finish(draft), member))
      end += runner_effort(&fuzzer->runner) - before;
    bool has_found = fuzzer->finds > finds;
    havoc_judge(&fuzzer->havoc, has_found);
    struct yield *yield = is_custom ? &fuzzer->custom : &fuzzer->plain;
    *yield = (struct yield){yield->finds + has_found, yield->effort + 1};
    for (unsigned i = 0; i < draft->count && inputs->values.count > 2; i++)
      *yield_of(fuzzer, inputs->values.at[draft->edits[i].index].name) +=
          (uint64_t)has_found << 32 | 1;
  }
  VECTOR_FREE(sums);
  VECTOR_FREE(crossed.values);
}

static void offer_extremes(struct fuzzer *fuzzer, const struct member *member,
                           const uint8_t *byte) {
  static const uint8_t extremes[] = {0, UINT8_MAX};
  byte_vector list = {0};
  wire_put_raw(&list, member->bytes.at, member->bytes.count);
  for (size_t i = 0; i < COUNT_OF(extremes); i++) {
    list.at[byte - member->bytes.at] = extremes[i];
    if (*byte != extremes[i])
      fuzzing_offer(&fuzzer->run->fuzzing, OFFER_FOUND, wire_of(&list));
  }
  VECTOR_FREE(list);
}

// In a binary format, what has led to new code is often a record's type, and its length comes next.
// Such bytes have some zeros, where text has none and padding has nothing else.
void fuzzer_offer_neighbours(struct fuzzer *fuzzer, const struct member *member,
                             const struct member *parent) {
  unsigned changes = 0;
  for (size_t i = 0; i < min_u64(member->inputs.values.count, parent->inputs.values.count); i++) {
    struct given_input fresh = member->inputs.values.at[i], old = parent->inputs.values.at[i];
    for (size_t at = 1; fresh.count == old.count && at + NEIGHBOURS <= fresh.count; at++) {
      const uint8_t *next = fresh.bytes + at;
      bool is_binary =
          memchr(next, 0, NEIGHBOURS) && memcmp(next, (uint8_t[NEIGHBOURS]){0}, NEIGHBOURS) != 0;
      if (next[-1] != old.bytes[at - 1] && *next == old.bytes[at] && is_binary &&
          changes++ < MOST_CHANGES)
        for (size_t step = 0; step < NEIGHBOURS; step++)
          offer_extremes(fuzzer, member, next + step);
    }
  }
}
