// Where one operand of a comparison is in the input as it is, the other can be put in its place.
// That passes signatures and keywords with no solver, and repairs checksums and lengths.
#include "exec/tracing/waypoints.h"
#include "explore/fuzzer/fuzzer.h"
#include "features/fuzz/mutants.h"

#include <inttypes.h>
#include <string.h>

enum {
  MOST_PLACES = 4,    // at which one operand is replaced
  FREE_TRIES = 4,     // of one replacement, over all members
  MOST_RUNS = 256,    // for one member
  COUNTS_PER_LOG = 8, // members that have only a new count, for each that is looked at
  SHORT_CHECKSUM_VALUES = 3,
  LEAST_DIGITS = 4,
  MOST_DIGITS = 22, // in octal
  MOST_REPAIRS = 8,
  REPAIRS_PER_FIND = 512,
};

struct replacement {
  struct bytes old, fresh;
};

// Finds the `skipped` + 1st place of the old bytes, and drafts the change.
static bool draft_replacement(struct draft *draft, const struct given_inputs *inputs,
                              struct replacement replacement, unsigned skipped) {
  for (size_t i = 0; i < inputs->values.count && replacement.old.count; i++) {
    const uint8_t *start = inputs->values.at[i].bytes, *end = start + inputs->values.at[i].count;
    for (const uint8_t *at = start;
         !input_is_resizable(inputs, i + 1) &&
         (at = memmem(at, (size_t)(end - at), replacement.old.at, replacement.old.count));
         at++)
      if (!skipped--) {
        draft_start(draft, inputs);
        bytes_replace(draft_edit(draft, i), (size_t)(at - start), replacement.old.count,
                      replacement.fresh.at, replacement.fresh.count);
        return true;
      }
  }
  return false;
}

// Two numbers as bytes, in each size that holds both and each order.
struct spelling {
  uint64_t words[2];
  unsigned size;
};

static unsigned spell(uint64_t old, uint64_t fresh, struct spelling spellings[6]) {
  unsigned count = 0;
  for (unsigned size = 8; size >= 2 && !((old | fresh) >> (8 * size - 1) >> 1); size /= 2) {
    unsigned shift = 64 - 8 * size;
    spellings[count++] = (struct spelling){{old, fresh}, size};
    spellings[count++] = (struct spelling){
        {__builtin_bswap64(old << shift), __builtin_bswap64(fresh << shift)}, size};
  }
  return count;
}

static struct replacement replacement_of(const struct spelling *spelling) {
  return (struct replacement){{(const uint8_t *)spelling->words, spelling->size},
                              {(const uint8_t *)(spelling->words + 1), spelling->size}};
}

static size_t write_digits(char *text, char base, int width, uint64_t number) {
  return (size_t)snprintf(text, MOST_DIGITS + 1,
                          base == 'u'   ? "%0*" PRIu64
                          : base == 'o' ? "%0*" PRIo64
                          : base == 'x' ? "%0*" PRIx64
                                        : "%0*" PRIX64,
                          width, number);
}

// A checksum may be written in digits, in a field that is filled up with zeros.
static bool draft_digits(struct draft *draft, const struct given_inputs *inputs, uint64_t old,
                         uint64_t fresh) {
  for (const char *base = "uoxX"; *base; base++) {
    char texts[2][MOST_DIGITS + 1];
    int width = (int)max_u64(write_digits(texts[0], *base, 0, old),
                             write_digits(texts[1], *base, 0, fresh));
    write_digits(texts[0], *base, width, old);
    write_digits(texts[1], *base, width, fresh);
    if (width >= LEAST_DIGITS &&
        draft_replacement(draft, inputs,
                          (struct replacement){{(const uint8_t *)texts[0], (size_t)width},
                                               {(const uint8_t *)texts[1], (size_t)width}},
                          0))
      return true;
  }
  return false;
}

static bool draft_number(struct draft *draft, const struct given_inputs *inputs, uint64_t old,
                         uint64_t fresh) {
  struct spelling spellings[6];
  for (unsigned i = 0, count = spell(old, fresh, spellings); i < count; i++)
    if (draft_replacement(draft, inputs, replacement_of(&spellings[i]), 0))
      return true;
  return draft_digits(draft, inputs, old, fresh);
}

// Returns whether the old bytes are there.
static bool try_replacement(struct fuzzer *fuzzer, const struct member *member,
                            struct replacement replacement, uint64_t key) {
  if (!draft_replacement(&fuzzer->draft, &member->inputs, replacement, 0))
    return false;
  uint64_t tries = ++*map_slot(&fuzzer->replacements, key | 1);
  for (unsigned skipped = 0;
       skipped < MOST_PLACES && (tries <= FREE_TRIES || !(tries & (tries - 1))) &&
       draft_replacement(&fuzzer->draft, &member->inputs, replacement, skipped);
       skipped++)
    fuzzer_try(fuzzer, draft_finish(&fuzzer->draft), member);
  return true;
}

static void try_number(struct fuzzer *fuzzer, const struct member *member, uint32_t edge,
                       uint64_t old, uint64_t fresh) {
  struct spelling spellings[6];
  for (unsigned i = 0, count = spell(old, fresh, spellings); i < count; i++) {
    struct replacement replacement = replacement_of(&spellings[i]);
    if (!try_replacement(fuzzer, member, replacement, digest_add(edge, i)))
      continue;
    if (fresh > UINT8_MAX)
      dictionary_add(&fuzzer->dictionary, TOKENS_COMPARED, replacement.fresh.at, spellings[i].size);
    return;
  }
}

static bool has_byte(const struct member *member, uint64_t byte) {
  VECTOR_EACH (value, member->inputs.values)
    if (byte <= UINT8_MAX && memchr(value->bytes, (int)byte, value->count))
      return true;
  return false;
}

// A comparison of the input with something that the program has worked out may be of a checksum.
static void note_if_checksum(struct fuzzer *fuzzer, const struct member *member,
                             const struct edge_operands *comparison, struct instruction *at) {
  uint64_t value = comparison->operands[0];
  if (at->op != OP_BRANCH_EQ || value != comparison->operands[1] || value <= UINT8_MAX ||
      operand_is_constant(at->a) || operand_is_constant(at->b) ||
      map_find(&fuzzer->checksums, comparison->edge + 1) ||
      !draft_number(&fuzzer->draft, &member->inputs, value, value))
    return;
  // A short one may be there by chance, so it must be seen with several values.
  if (value <= UINT16_MAX && !draft_digits(&fuzzer->draft, &member->inputs, value, value) &&
      ((*map_slot(&fuzzer->replacements, digest_add(~comparison->edge, value) | 1))++ ||
       ++*map_slot(&fuzzer->replacements, digest_add(~comparison->edge, 0) | 1) <
           SHORT_CHECKSUM_VALUES))
    return;
  map_put(&fuzzer->checksums, comparison->edge + 1, 0);
  watch_add(fuzzer->runner.exec, at, FEATURE_mutants);
}

static void learn_character(struct fuzzer *fuzzer, const struct member *member, uint64_t old,
                            uint64_t fresh) {
  if (fresh <= UINT8_MAX && has_byte(member, old))
    dictionary_add(&fuzzer->dictionary, TOKENS_CHARACTERS, &(uint8_t){(uint8_t)fresh}, 1);
}

static void try_cases(struct fuzzer *fuzzer, const struct member *member,
                      const struct instruction *at, uint32_t first, uint64_t old) {
  for (uint32_t side = 0; side < at->result; side++) {
    uint64_t fresh = fuzzer->runner.program->cases.at[at->b + side].value;
    learn_character(fuzzer, member, old, fresh);
    if (fuzzer->corpus.limits[first + side])
      continue;
    if ((old | fresh) > UINT8_MAX)
      try_number(fuzzer, member, first + side, old, fresh);
    else
      try_replacement(
          fuzzer, member,
          (struct replacement){{(const uint8_t *)&old, 1}, {(const uint8_t *)&fresh, 1}},
          digest_add(first + side, 0));
  }
}

static void try_comparison(struct fuzzer *fuzzer, const struct member *member,
                           const struct edge_operands *comparison) {
  const struct exec *exec = fuzzer->runner.exec;
  uint32_t branch = exec->edges.branches.at[comparison->edge], first = exec->edges.firsts[branch];
  struct instruction *at = &exec->program->code.at[branch];
  note_if_checksum(fuzzer, member, comparison, at);
  if (at->op == OP_SWITCH) {
    try_cases(fuzzer, member, at, first, comparison->operands[0]);
    return;
  }
  uint32_t wanted = first + (comparison->edge == first);
  for (uint32_t side = 0; side < 2; side++) {
    uint64_t old = comparison->operands[side], fresh = comparison->operands[!side];
    if (operand_is_constant(side ? at->b : at->a))
      continue;
    if (operand_is_constant(side ? at->a : at->b))
      learn_character(fuzzer, member, old, fresh);
    if (at->op != OP_BRANCH_EQ ? wanted == first : fresh == old)
      fresh += side ? 1 : (uint64_t)-1;
    if (!fuzzer->corpus.limits[wanted] && (old | fresh) > UINT8_MAX)
      try_number(fuzzer, member, wanted, old, fresh);
  }
}

static void try_texts(struct fuzzer *fuzzer, const struct member *member,
                      const struct text_comparison *texts) {
  for (unsigned side = 0; side < 2; side++) {
    struct replacement replacement = {{texts->bytes[side], texts->sizes[side]},
                                      {texts->bytes[!side], texts->sizes[!side]}};
    uint64_t key = 0;
    for (size_t i = 0; i < replacement.fresh.count; i++)
      key = digest_add(key, replacement.fresh.at[i]);
    if (!draft_replacement(&fuzzer->draft, &member->inputs,
                           (struct replacement){replacement.fresh, replacement.fresh}, 0) &&
        try_replacement(fuzzer, member, replacement, key))
      dictionary_add(&fuzzer->dictionary, TOKENS_COMPARED, replacement.fresh.at,
                     replacement.fresh.count);
  }
}

void fuzzer_compare(struct fuzzer *fuzzer, const struct member *member) {
  struct runner *runner = &fuzzer->runner;
  struct edges *edges = &runner->exec->edges;
  if (!member->has_new_edge && random_below(&fuzzer->random, COUNTS_PER_LOG))
    return;
  edges->comparisons.count = edges->texts.count = 0;
  runner->exec->holds_compiler = edges->is_logging = true;
  runner_run(runner, &member->inputs, member->instructions + 1);
  runner->exec->holds_compiler = edges->is_logging = false;
  struct map seen = {0};
  uint64_t last_run = runner->runs + MOST_RUNS;
  VECTOR_EACH (each, edges->comparisons) {
    uint64_t key = digest_add(digest_add(each->edge, each->operands[0]), each->operands[1]);
    if (runner->runs < last_run && !(*map_slot(&seen, key | 1))++ && !fuzzer_must_stop(fuzzer))
      try_comparison(fuzzer, member, each);
  }
  last_run = runner->runs + MOST_RUNS;
  VECTOR_EACH (texts, edges->texts)
    if (runner->runs < last_run && !fuzzer_must_stop(fuzzer))
      try_texts(fuzzer, member, texts);
  map_free(&seen);
}

// A place that never pays is repaired ever less often, and at last no longer watched.
static bool is_worth_repairing(struct fuzzer *fuzzer, uint32_t edge) {
  enum { PATIENCE = 64 };
  uint64_t record = ++*map_slot(&fuzzer->checksums, edge);
  uint64_t overdue = (uint32_t)record / (((record >> 32) + 1) * REPAIRS_PER_FIND);
  struct exec *exec = fuzzer->runner.exec;
  if (overdue > PATIENCE && !(record >> 32))
    watch_remove(exec, &exec->program->code.at[exec->edges.branches.at[edge]], FEATURE_mutants);
  return !random_below(&fuzzer->random, record >> 32 ? min_u64(overdue, 1) + 1 : overdue + 1);
}

bool fuzzer_repair(struct fuzzer *fuzzer, const struct member *parent) {
  struct edge_operands mismatch = mutants_of(fuzzer->runner.exec)->mismatches.at[0];
  if (fuzzer->repairs == MOST_REPAIRS || !is_worth_repairing(fuzzer, mismatch.edge))
    return false;
  byte_vector list = {0};
  struct given_inputs inputs = {0};
  struct draft draft = {0};
  runner_put_taken(&fuzzer->runner, &list);
  inputs_get(wire_of(&list), &inputs);
  bool has_found = false;
  if (draft_number(&draft, &inputs, mismatch.operands[0], mismatch.operands[1]) ||
      draft_number(&draft, &inputs, mismatch.operands[1], mismatch.operands[0])) {
    fuzzer->run->recorder.totals.counters.repairs++;
    fuzzer->repairs++;
    has_found = fuzzer_try(fuzzer, draft_finish(&draft), parent);
    fuzzer->repairs--;
  }
  *map_slot(&fuzzer->checksums, mismatch.edge) += (uint64_t)has_found << 32;
  draft_free(&draft);
  VECTOR_FREE(inputs.values);
  VECTOR_FREE(list);
  return has_found;
}
