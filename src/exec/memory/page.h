// A page: up to PAGE_BYTES of an object, shared between states until one of them writes to it.
//
// Each byte has a state beside it. A plain concrete byte has the state 0, so the interpreter tests
// a whole word of states at once. Terms and origins are in side arrays that most pages never need.
#pragma once
#include "base/alloc.h"
#include "ir/address.h"

enum byte_state {
  BYTE_TERM = 1,  // it is part of its cell; the state's high bits say which byte of it
  BYTE_UNSET = 2, // it was never set, and reads as 0
  BYTE_FIRST = 4, // the first byte of a pointer, whose origin is in `origins`
  BYTE_REST = 8,  // a later byte of one
  BYTE_MIXED = BYTE_FIRST | BYTE_REST,
  BYTE_INDEX_SHIFT = 4,
};

enum { CELL_MAX_BYTES = 16, ORIGIN_GRAIN = 4 };

#define EVERY_BYTE UINT64_C(0x0101010101010101)
// The states of a pointer's bytes, in a word; narrower pointers have its low part.
#define POINTER_STATES (BYTE_REST * EVERY_BYTE - BYTE_REST + BYTE_FIRST)

// A stored value is kept whole, so that loading it back builds no term.
struct cell {
  term_t term, unset;
};

struct page {
  uint32_t references, size;
  struct cell *cells;
  uint64_t *origins; // not NULL once any byte has come from a pointer
  uint8_t bytes[];   // `size` of data, then as many states
};

static inline uint8_t *page_states(const struct page *page) {
  return (uint8_t *)page->bytes + page->size;
}

// A word of 1, 2, 4 or 8 bytes.
static inline uint64_t word_from(const uint8_t *bytes, uint32_t count) {
  typedef uint64_t __attribute__((aligned(1), may_alias)) loose64;
  typedef uint32_t __attribute__((aligned(1), may_alias)) loose32;
  typedef uint16_t __attribute__((aligned(1), may_alias)) loose16;
  return count == 8   ? *(const loose64 *)bytes
         : count == 4 ? *(const loose32 *)bytes
         : count == 2 ? *(const loose16 *)bytes
                      : *bytes;
}
// Not zero if some byte of the word is.
static inline uint64_t zero_bytes(uint64_t word) {
  return (word - EVERY_BYTE) & ~word & EVERY_BYTE << 7;
}
// How many of some bytes, from the first on, are plain and neither zero nor `stop`.
uint32_t page_skip(const struct page *page, uint32_t offset, uint32_t count, uint8_t stop);
// The states of some bytes, ORed together.
uint8_t page_any_state(const struct page *page, uint32_t offset, uint32_t count);

struct page *page_new(struct pool *pool, uint32_t size, bool zeroed);
struct page *page_copy(struct pool *pool, const struct page *page);
void page_destroy(struct pool *pool, void *page);
void page_mark(struct terms *terms, const struct page *page);

// A value has `count` bytes, at most CELL_MAX_BYTES, least significant first.
struct value page_read(struct terms *terms, const struct page *page, uint32_t offset,
                       uint32_t count, unsigned pointer_bytes);
void page_write(struct pool *pool, struct terms *terms, struct page *page, uint32_t offset,
                uint32_t count, struct value value, unsigned pointer_bytes);
// Makes room for its origins.
uint64_t *page_origins(struct pool *pool, struct page *page);
// Notes that bytes `first` to `first + count` of a pointer lie at `offset`.
void page_set_origin(struct pool *pool, struct page *page, uint32_t offset, uint32_t first,
                     uint32_t count, uint64_t origin);
static inline bool page_bytes_are_same(const struct page *a, uint32_t a_offset,
                                       const struct page *b, uint32_t b_offset) {
  uint8_t state = page_states(a)[a_offset];
  if (state != page_states(b)[b_offset] ||
      ((state & BYTE_MIXED) == BYTE_FIRST &&
       a->origins[a_offset / ORIGIN_GRAIN] != b->origins[b_offset / ORIGIN_GRAIN]))
    return false;
  return state & BYTE_TERM ? a->cells[a_offset].term == b->cells[b_offset].term &&
                                 a->cells[a_offset].unset == b->cells[b_offset].unset
                           : a->bytes[a_offset] == b->bytes[b_offset];
}
// The two ranges are apart. Returns the bytes' states, ORed together.
uint8_t page_move(struct pool *pool, struct page *to, uint32_t to_offset, const struct page *from,
                  uint32_t from_offset, uint32_t count);
