// A word for each term.
#include "solver/slots.h"

#include <string.h>

void slots_reset(struct slots *slots) {
  if (UNLIKELY(slots->stamp == UINT32_MAX))
    slots_free(slots);
  slots->stamp++;
}

void slots_grow(struct slots *slots, term_t term) {
  size_t old_room = slots->room;
  slots->at = vector_grow(slots->at, &slots->room, (size_t)term + 1, sizeof *slots->at);
  memset(slots->at + old_room, 0, (slots->room - old_room) * sizeof *slots->at);
}

void slots_free(struct slots *slots) {
  free(slots->at);
  *slots = (struct slots){0};
}
