// Random integer terms. Each comes with a mirror that is built by Z3's API and never rewritten.
#pragma once
#include "base/random.h"
#include "term/term.h"

#include <z3.h>

struct sample {
  term_t term;
  Z3_ast mirror; // a bit-vector even at width 1, over the inputs that z3_input names
};

struct generator {
  struct terms *terms;
  Z3_context context;
  struct random random;
  unsigned input_count; // terms read the bytes below this
  unsigned max_width;   // of the operands that it chooses
  // Parts of the sample under way. They are used again, so that rules about equal operands apply.
  struct sample parts[8];
  unsigned part_count;
};

// The generator borrows `terms`.
struct generator generator_new(struct terms *terms, uint64_t seed, unsigned input_count,
                               unsigned max_width);
void generator_free(struct generator *generator);

struct sample random_sample(struct generator *generator, unsigned width, unsigned depth);
unsigned random_width(struct generator *generator);
// Favours the values at which arithmetic has edge cases.
uint64_t random_word(struct random *random, unsigned width);

// Input bytes from `first` on, as a load joins them.
term_t input_word(struct terms *terms, uint32_t first, uint32_t bytes);
// An input_reader over an array of bytes.
uint8_t read_array(const void *bytes, uint32_t index);
// Z3's value of a mirror for these input bytes, as (width + 63) / 64 words.
void mirror_evaluate(struct generator *generator, Z3_ast mirror, const uint8_t *bytes,
                     uint64_t *words);
