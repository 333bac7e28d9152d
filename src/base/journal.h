// A journal: records that are only ever appended, and that name earlier ones by their offsets.
//
// A record is its kind, its references as distances back, and its bytes. So any run of whole
// records can be moved, and a work item is a small journal whose last record is an ENTRY_OPEN.
#pragma once
#include "base/wire.h"

// These numbers are in run folders. A journal's first byte is its version, so no record is at 0.
enum { JOURNAL_VERSION = 1 };
enum entry_kind {
  ENTRY_TERM,      // of its children
  ENTRY_CONDITION, // these four refer to the step before; a condition also to its term
  ENTRY_INPUT,
  ENTRY_CHOICE,
  ENTRY_PROBE,
  ENTRY_OPEN,   // a state that waits, after that step
  ENTRY_CLOSE,  // that state has run, so it has ended or has a later entry
  ENTRY_SHELVE, // that state has left memory
  ENTRY_TAKE,   // a shelved state has come back: the number of its journal, and its offset
  ENTRY_PART,   // after a step: the name of a feature, and what it saves of a state
  ENTRY_KIND_COUNT,
};

// The end of a journal that is being written.
struct journal {
  byte_vector bytes;
  uint64_t start; // the offset of the first of them
};

// Returns the record's offset. A reference may be 0, for none; `contents` may be NULL.
uint64_t journal_add(struct journal *journal, enum entry_kind kind, const uint64_t *references,
                     size_t count, const byte_vector *contents);

struct entry {
  uint64_t offset, end;
  enum entry_kind kind;
  size_t reference_count;
  struct wire references, contents;
};

// `all` holds the journal from the offset `start` on. False at its end, or if it is damaged.
bool journal_read(struct wire all, uint64_t start, uint64_t offset, struct entry *entry);
uint64_t entry_next_reference(struct entry *entry);
// Replaces `item` with a journal of that record and all that it leads to.
bool journal_extract(struct wire all, uint64_t offset, byte_vector *item);
