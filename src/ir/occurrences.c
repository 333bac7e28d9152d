#include "ir/occurrences.h"

#include <assert.h>

struct occurrence *occurrences_find(const struct occurrences *occurrences, uint64_t event) {
  uint64_t number = map_get(&occurrences->numbers, event + 1);
  assert(!number || occurrences->all.at);
  return number ? &occurrences->all.at[number - 1] : NULL;
}

static void empty(struct occurrence *occurrence) {
  VECTOR_EACH (range, occurrence->ranges)
    VECTOR_FREE(*range);
  VECTOR_FREE(occurrence->ranges);
  VECTOR_FREE(occurrence->input);
  VECTOR_FREE(occurrence->keys);
}

static bool is_less(const u32_vector *a, const u32_vector *b) {
  for (size_t i = 0; i < a->count && i < b->count; i++)
    if (a->at[i] != b->at[i])
      return a->at[i] < b->at[i];
  return false;
}

void occurrences_offer(struct occurrences *occurrences, struct occurrence occurrence) {
  struct occurrence *best = occurrences_find(occurrences, occurrence.event);
  if (!best) {
    VECTOR_PUSH(occurrences->all, occurrence);
    map_put(&occurrences->numbers, occurrence.event + 1, occurrences->all.count);
    if (occurrences->on_first)
      occurrences->on_first(occurrences->context, occurrence.event);
  } else if (is_less(&occurrence.keys, &best->keys)) {
    empty(best);
    *best = occurrence;
  } else {
    empty(&occurrence);
  }
}

void occurrences_put(const struct occurrences *occurrences, byte_vector *out) {
  wire_put(out, occurrences->all.count);
  VECTOR_EACH (occurrence, occurrences->all) {
    wire_put(out, occurrence->event);
    wire_put(out, occurrence->keys.count);
    VECTOR_EACH (key, occurrence->keys)
      wire_put(out, *key);
    wire_put_bytes(out, occurrence->input.at, occurrence->input.count);
    wire_put(out, occurrence->ranges.count);
    VECTOR_EACH (range, occurrence->ranges)
      wire_put_bytes(out, range->at, range->count);
  }
}

static byte_vector copy_bytes(struct wire *wire) {
  struct wire bytes = wire_get_bytes(wire);
  byte_vector copy = {0};
  VECTOR_RESERVE(copy, 1);
  wire_put_raw(&copy, bytes.at, wire_left(&bytes));
  return copy;
}

void occurrences_add(struct occurrences *occurrences, struct wire *wire) {
  for (size_t count = wire_get_count(wire); count--;) {
    struct occurrence occurrence = {.event = wire_get_below(wire, UINT64_MAX)};
    for (size_t keys = wire_get_count(wire); keys--;)
      VECTOR_PUSH(occurrence.keys, (uint32_t)wire_get(wire));
    occurrence.input = copy_bytes(wire);
    for (size_t ranges = wire_get_count(wire); ranges--;)
      VECTOR_PUSH(occurrence.ranges, copy_bytes(wire));
    if (wire->failed)
      empty(&occurrence);
    else
      occurrences_offer(occurrences, occurrence);
  }
}

void occurrences_free(struct occurrences *occurrences) {
  VECTOR_EACH (occurrence, occurrences->all)
    empty(occurrence);
  VECTOR_FREE(occurrences->all);
  map_free(&occurrences->numbers);
}
