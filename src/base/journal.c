#include "base/journal.h"

#include "base/map.h"

typedef VECTOR(uint64_t) offset_vector;

uint64_t journal_add(struct journal *journal, enum entry_kind kind, const uint64_t *references,
                     size_t count, const byte_vector *contents) {
  byte_vector *out = &journal->bytes;
  if (!journal->start && !out->count)
    wire_put(out, JOURNAL_VERSION);
  uint64_t offset = journal->start + out->count;
  wire_put(out, count * 16 + kind);
  for (size_t i = 0; i < count; i++)
    wire_put(out, references[i] ? offset - references[i] : 0);
  wire_put_bytes(out, contents ? contents->at : NULL, contents ? contents->count : 0);
  return offset;
}

bool journal_read(struct wire all, uint64_t start, uint64_t offset, struct entry *entry) {
  if (offset - start >= wire_left(&all))
    return false;
  struct wire rest = {all.at + (offset - start), all.end, false};
  uint64_t head = wire_get(&rest);
  *entry =
      (struct entry){offset, .kind = head % 16, .reference_count = head / 16, .references = rest};
  for (size_t i = 0; i < entry->reference_count && !rest.failed; i++)
    wire_get_below(&rest, offset);
  entry->contents = wire_get_bytes(&rest);
  entry->end = start + (uint64_t)(rest.at - all.at);
  return !rest.failed && head % 16 < ENTRY_KIND_COUNT;
}

uint64_t entry_next_reference(struct entry *entry) {
  if (!entry->reference_count)
    return 0;
  entry->reference_count--;
  uint64_t distance = wire_get(&entry->references);
  return distance ? entry->offset - distance : 0;
}

static int compare_offsets(const void *left, const void *right) {
  uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
  return (a > b) - (a < b);
}

static bool find_reached(struct wire all, offset_vector *offsets, struct map *places) {
  struct entry entry;
  for (size_t i = 0; i < offsets->count; i++) {
    // A state is made of steps and terms, and not of other states or their fates.
    if (!journal_read(all, 0, offsets->at[i], &entry) ||
        (i && entry.kind >= ENTRY_OPEN && entry.kind != ENTRY_PART))
      return false;
    while (entry.reference_count) {
      uint64_t earlier = entry_next_reference(&entry);
      if (earlier && !(*map_slot(places, earlier))++)
        VECTOR_PUSH(*offsets, earlier);
    }
  }
  qsort(offsets->at, offsets->count, sizeof *offsets->at, compare_offsets);
  return true;
}

bool journal_extract(struct wire all, uint64_t offset, byte_vector *item) {
  offset_vector offsets = {0}, references = {0};
  struct map places = {0};
  struct journal copy = {.bytes = *item};
  copy.bytes.count = 0;
  VECTOR_PUSH(offsets, offset);
  bool is_whole = offset && find_reached(all, &offsets, &places);
  struct entry entry;
  for (size_t i = 0; is_whole && i < offsets.count && journal_read(all, 0, offsets.at[i], &entry);
       i++) {
    for (references.count = 0; entry.reference_count;) {
      uint64_t earlier = entry_next_reference(&entry);
      VECTOR_PUSH(references, earlier ? map_get(&places, earlier) : 0);
    }
    byte_vector contents = {(uint8_t *)entry.contents.at, wire_left(&entry.contents), 0};
    map_put(&places, entry.offset,
            journal_add(&copy, entry.kind, references.at, references.count, &contents));
  }
  *item = copy.bytes;
  VECTOR_FREE(offsets);
  VECTOR_FREE(references);
  map_free(&places);
  return is_whole;
}
