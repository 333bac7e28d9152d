// A word for each term, in an array indexed by handle that is emptied in constant time. A zeroed
// table must be reset before use.
#pragma once
#include "term/node.h"

struct slots {
  struct slot {
    uint32_t stamp, value;
  } *at;
  size_t room;
  uint32_t stamp;
};

void slots_reset(struct slots *slots);
void slots_grow(struct slots *slots, term_t term);
void slots_free(struct slots *slots);

static inline bool slots_have(const struct slots *slots, term_t term) {
  return term < slots->room && slots->at[term].stamp == slots->stamp;
}

// The term must have a value.
static inline uint32_t slots_get(const struct slots *slots, term_t term) {
  return slots->at[term].value;
}

static inline void slots_put(struct slots *slots, term_t term, uint32_t value) {
  if (UNLIKELY(term >= slots->room))
    slots_grow(slots, term);
  slots->at[term] = (struct slot){slots->stamp, value};
}

// False if the term was there already.
static inline bool slots_add(struct slots *slots, term_t term) {
  if (slots_have(slots, term))
    return false;
  slots_put(slots, term, 0);
  return true;
}

// slots_have, in the shape that term_walk_next takes.
static inline bool slots_visited(void *slots, term_t term) { return slots_have(slots, term); }
