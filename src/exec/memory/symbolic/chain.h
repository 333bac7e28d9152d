// An object's writes at symbolic offsets, newest first. Reads are resolved against them.
//
// The pages hold what was last stored at each concrete offset. A write in the chain applies on top
// of them, except to the bytes that have been stored to since. No write in the chain holds a
// pointer or lands on one, so the pages alone say where the pointers are.
#pragma once
#include "base/map.h"
#include "base/vector.h"
#include "ir/value.h"

struct object;
struct pager;

// The offsets first, first + (1 << shift), and so on.
struct places {
  uint64_t first, count;
  unsigned shift;
};

static inline uint64_t place_at(const struct places *places, uint64_t index) {
  return places->first + (index << places->shift);
}

// `size` bytes at an offset that is one of the places.
struct position {
  term_t offset;
  uint32_t size;
  struct places places;
};

static inline uint64_t position_end(const struct position *at) {
  return place_at(&at->places, at->places.count - 1) + at->size;
}

struct byte_range {
  uint64_t start, end;
};

// A link is shared between objects until one of them changes it.
struct write {
  uint32_t references, length; // of the chain from here on
  struct write *older;
  struct position at;
  struct value value;
  struct byte_range reach;                // of this write and the older ones
  VECTOR(struct byte_range) stored_since; // and before the next write; sorted, and apart
};

// Decides whether a read meets a write, where it can. Otherwise it returns the condition.
struct resolver {
  term_t (*resolve)(void *context, term_t condition);
  void *context;
};

// One way in which a read may get its value: from a write that starts `distance` bytes further on,
// or, with `is_stored`, from what has been stored in the pages since.
struct meeting {
  const struct write *write;
  term_t condition;
  int32_t distance;
  bool is_stored;
};

static inline struct write *chain_share(struct write *chain) {
  if (chain)
    chain->references++;
  return chain;
}

// Takes `older` over.
struct write *chain_link(struct write *older, const struct position *at, struct value value);
void chain_release(struct write *chain);
void chain_mark(struct terms *terms, struct map *seen, const struct write *chain);
bool chains_are_same(const struct write *a, const struct write *b);

// Whether a write may apply to some of those bytes.
bool chain_reaches(const struct write *chain, uint64_t offset, uint64_t count);
// What is at a position, given what the pages hold there. `resolver` may be NULL.
struct value chain_read(struct pager *pager, const struct write *chain, const struct position *at,
                        struct value stored, const struct resolver *resolver);

void chain_write(struct pager *pager, struct object *object, const struct position *at,
                 struct value value);
// Those bytes have been stored in the pages.
void chain_note_store(struct write **chain, uint64_t offset, uint64_t count);
// The chain for a copy of `count` bytes, in an object that has none.
struct write *chain_move(struct pager *pager, const struct write *chain, uint64_t from, uint64_t to,
                         uint64_t count);
// Works the chain into the pages, for those bytes. What the object holds stays the same, so it may
// be a shared one.
void chain_settle(struct pager *pager, const struct object *object, uint64_t offset,
                  uint64_t count);
