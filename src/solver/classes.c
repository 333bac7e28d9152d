#include "solver/classes.h"

#include "base/map.h"

enum { BUCKETS = 2 * BYTE_VALUES };

static bool are_alike(const struct tape *tape, const u32_vector *seen, uint8_t a, uint8_t b) {
  VECTOR_EACH (place, *seen)
    if (tape_lanes(tape, *place)[a] != tape_lanes(tape, *place)[b])
      return false;
  return true;
}

unsigned classes_thin(struct tape *tape, const u32_vector *own, const u32_vector *seen,
                      uint8_t *values, unsigned count) {
  VECTOR_EACH (place, *own)
    tape_run_lanes(tape, *place, values, count);
  uint16_t buckets[BUCKETS] = {0}; // each a kept value plus 1
  unsigned kept = 0;
  for (unsigned i = 0; i < count; i++) {
    uint64_t hash = 0;
    VECTOR_EACH (place, *seen)
      hash = hash_u64(hash + tape_lanes(tape, *place)[values[i]] + 1);
    while (buckets[hash % BUCKETS] &&
           !are_alike(tape, seen, (uint8_t)(buckets[hash % BUCKETS] - 1), values[i]))
      hash++;
    if (!buckets[hash % BUCKETS]) {
      buckets[hash % BUCKETS] = values[i] + 1;
      values[kept++] = values[i];
    }
  }
  return kept;
}
