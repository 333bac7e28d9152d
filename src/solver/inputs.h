// The set of input bytes that each term depends on, computed once and shared between terms.
//
// A set is a sorted list of intervals. One with very many is widened, by closing its smallest gaps,
// so a set may hold bytes that the term does not read, but never lacks one that it does.
#pragma once
#include "base/counters.h"
#include "solver/slots.h"

struct interval {
  uint32_t first, last; // inclusive
};

struct input_set {
  const struct interval *at; // lasts until the next set is asked for
  uint32_t count;
};

struct input_sets {
  const struct terms *terms;
  struct counters *counters;
  struct slots places;               // where each term's set starts in `intervals`
  VECTOR(struct interval) intervals; // each set follows an entry whose `first` is its count
  u32_vector stack;
};

// Must be called before first use, and when terms are reclaimed.
void input_sets_forget(struct input_sets *sets);
void input_sets_free(struct input_sets *sets);
void input_sets_compute(struct input_sets *sets, term_t term);

static inline struct input_set inputs_of(struct input_sets *sets, term_t term) {
  if (LIKELY(slots_have(&sets->places, term)))
    sets->counters->set_cache_hits++;
  else
    input_sets_compute(sets, term);
  const struct interval *header = sets->intervals.at + slots_get(&sets->places, term);
  return (struct input_set){header + 1, header->first};
}

static inline bool input_set_is_one_byte(struct input_set set) {
  return set.count == 1 && set.at->first == set.at->last;
}

// Inputs are grouped in blocks of eight, so that a byte can be a mask over a block.
enum { BLOCK_BYTES = 8 };

struct block_mask {
  uint32_t block;
  uint8_t mask;
};

static inline struct block_mask block_mask_of_input(uint32_t input) {
  return (struct block_mask){input / BLOCK_BYTES, (uint8_t)(1U << input % BLOCK_BYTES)};
}

// The bytes of a block that an interval holds. The two must overlap.
static inline uint8_t interval_mask(struct interval interval, uint32_t block) {
  unsigned from = interval.first / BLOCK_BYTES == block ? interval.first % BLOCK_BYTES : 0;
  unsigned to = interval.last / BLOCK_BYTES == block ? interval.last % BLOCK_BYTES : 7;
  return (uint8_t)((2U << to) - (1U << from));
}

// The bytes of a block that the set holds.
uint8_t input_set_mask(struct input_set set, uint32_t block);
