// A word for each term.
#include "solver/slots.h"

void slots_reset(struct slots *slots) {
  if (UNLIKELY(slots->stamp == UINT32_MAX))
    slots_free(slots);
  slots->stamp++;
}

void slots_grow(struct slots *slots, term_t term) {
  slots->at = grow_zeroed(slots->at, &slots->room, (size_t)term + 1, sizeof *slots->at);
}

void slots_free(struct slots *slots) {
  free(slots->at);
  *slots = (struct slots){0};
}
