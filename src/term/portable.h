// Terms outside the process that made them: in a journal, or as a digest of their structure.
#pragma once
#include "base/journal.h"
#include "base/map.h"
#include "term/node.h"

// What is known of each term so far. It is zeroed at first, and freed when terms are reclaimed.
struct term_notes {
  struct map known;                 // the terms that were loaded, by offset
  VECTOR(struct note_page *) pages; // a word for each term that was saved or digested, by handle
  u32_vector stack;
  VECTOR(uint64_t) references;
  byte_vector contents;
};

void term_notes_free(struct term_notes *notes);

// The offset of the term's record, which is added unless the notes have it.
uint64_t term_save(const struct terms *terms, struct term_notes *notes, struct journal *journal,
                   term_t term);
// Makes the term of an ENTRY_TERM, and notes it by the entry's offset. TERM_NONE if it is
// malformed.
term_t term_load(struct terms *terms, struct term_notes *notes, struct entry entry);

// Equal for equal terms, in any run. That of a negation is the complement of its operand's.
uint64_t term_digest(const struct terms *terms, struct term_notes *notes, term_t term);
