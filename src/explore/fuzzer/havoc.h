// Random changes to the bytes of one input. Each kind is drawn as often as it has paid.
#pragma once
#include "explore/fuzzer/dictionary.h"

// clang-format off
#define MUTATIONS(X)                                                                             \
  X(flip_bit) X(set_byte) X(add_byte) X(set_number) X(add_to_number) X(change_digits)            \
  X(erase) X(cut_short) X(copy) X(repeat) X(move) X(borrow) X(cross) X(adopt)                             \
  X(put_noise) X(copy_block) \
  X(put_character) X(put_given) X(put_compared) X(put_learnt) X(put_constant) X(put_words)
// clang-format on

enum mutation {
#define X(name) MUTATION_##name,
  MUTATIONS(X)
#undef X
      MUTATION_COUNT
};

enum { MUTATION_TICKETS = 256 };

struct havoc {
  struct random *random;
  const struct dictionary *dictionary;
  void *context;
  struct bytes (*donor)(void *context); // the bytes of a like input, from the corpus

  uint32_t used; // a bit for each kind, since havoc_judge
  uint64_t uses[MUTATION_COUNT], finds[MUTATION_COUNT], calls;
  uint8_t tickets[MUTATION_TICKETS];
  byte_vector scratch;
};

// Leaves at most that many bytes.
void havoc_mutate(struct havoc *havoc, byte_vector *bytes, size_t most);
// The mutations since the last call have led to something new, or have not.
void havoc_judge(struct havoc *havoc, bool has_found);
