#include "ir/occurrences.h"

struct occurrence *occurrences_find(const struct occurrences *occurrences, uint64_t event) {
  uint64_t number = map_get(&occurrences->numbers, event + 1);
  return number ? &occurrences->all.at[number - 1] : NULL;
}

static void empty(struct occurrence *occurrence) {
  VECTOR_EACH (range, occurrence->ranges)
    VECTOR_FREE(*range);
  VECTOR_FREE(occurrence->ranges);
  VECTOR_FREE(occurrence->input);
  VECTOR_FREE(occurrence->keys);
}

struct occurrence *occurrences_renew(struct occurrences *occurrences, uint64_t event) {
  if (!map_get(&occurrences->numbers, event + 1)) {
    VECTOR_PUSH(occurrences->all, (struct occurrence){.event = event});
    map_put(&occurrences->numbers, event + 1, occurrences->all.count);
  }
  struct occurrence *occurrence = occurrences_find(occurrences, event);
  empty(occurrence);
  return occurrence;
}

void occurrences_free(struct occurrences *occurrences) {
  VECTOR_EACH (occurrence, occurrences->all)
    empty(occurrence);
  VECTOR_FREE(occurrences->all);
  map_free(&occurrences->numbers);
}
