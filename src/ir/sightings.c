#include "ir/sightings.h"

struct sighting *sightings_find(const struct sightings *sightings, uint64_t event) {
  uint64_t number = map_get(&sightings->numbers, event + 1);
  return number ? &sightings->all.at[number - 1] : NULL;
}

static void empty(struct sighting *sighting) {
  VECTOR_EACH (range, sighting->ranges)
    VECTOR_FREE(*range);
  VECTOR_FREE(sighting->ranges);
  VECTOR_FREE(sighting->input);
  VECTOR_FREE(sighting->keys);
}

struct sighting *sightings_renew(struct sightings *sightings, uint64_t event) {
  if (!map_get(&sightings->numbers, event + 1)) {
    VECTOR_PUSH(sightings->all, (struct sighting){.event = event});
    map_put(&sightings->numbers, event + 1, sightings->all.count);
  }
  struct sighting *sighting = sightings_find(sightings, event);
  empty(sighting);
  return sighting;
}

void sightings_free(struct sightings *sightings) {
  VECTOR_EACH (sighting, sightings->all)
    empty(sighting);
  VECTOR_FREE(sightings->all);
  map_free(&sightings->numbers);
}
