// A journal in a run's folder `frontier`: its states are dealt, and its terms are built.
// instruments: src/base/journal.c src/base/wire.c src/store/files/frontier.c src/term/*.c
#include "store/files/frontier.h"
#include "support/fuzz.h"
#include "term/portable.h"

static void load_terms(struct wire journal) {
  struct terms *terms = terms_new();
  struct term_notes notes = {0};
  for (struct entry entry = {.end = 1}; journal_read(journal, 0, entry.end, &entry);)
    if (entry.kind == ENTRY_TERM)
      term_load(terms, &notes, entry);
  term_notes_free(&notes);
  terms_free(terms);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  fuzz_begin();
  struct error error = {""};
  file_make_folder("frontier", &error);
  fuzz_write("frontier/1.log", data, size);
  struct frontier frontier, shard;
  byte_vector lengths = {0}, items = {0};
  frontier_init(&frontier, ".");
  frontier_init(&shard, "shard");
  wire_put(&lengths, size);
  if (frontier_load(&frontier, wire_of(&lengths), &error) &&
      frontier_put_items(&frontier, frontier.shelf.at, frontier.shelf.count, &items, &error)) {
    bool is_dealt = frontier_import(&shard, wire_of(&items), &error);
    assert(is_dealt && shard.shelf.count == frontier.shelf.count);
  } else {
    FUZZ_CHECK(false, error);
  }
  load_terms((struct wire){data, data + size, false});
  frontier_free(&frontier);
  frontier_free(&shard);
  VECTOR_FREE(lengths);
  VECTOR_FREE(items);
  return 0;
}
