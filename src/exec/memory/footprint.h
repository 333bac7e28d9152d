// The bytes that a stretch of execution has read before it wrote them, and those that it wrote.
#pragma once
#include "exec/memory/object.h"

enum { PAGE_WORDS = PAGE_BYTES / 64 };

struct page_print {
  uint64_t origin, offset;
  uint64_t read[PAGE_WORDS], written[PAGE_WORDS];
  uint32_t accesses;
};

// A zeroed one is empty.
struct footprint {
  VECTOR(struct page_print) pages;
  size_t recent;      // the page that was last asked for
  struct map numbers; // counted from 1; empty while there are few pages
};

// The pointer lasts until the next page is added.
struct page_print *footprint_page(struct footprint *footprint, uint64_t origin, uint64_t offset);
void footprint_add(struct footprint *footprint, uint64_t origin, uint64_t offset, uint64_t count,
                   enum touch touch);
// Adds the reads of a stretch that came after this one.
void footprint_follow(struct footprint *footprint, const struct footprint *later);
void footprint_free(struct footprint *footprint);

// `byte` is the offset in the page of each byte that was read, in turn.
#define READ_BYTES_EACH(byte, print)                          \
  for (uint32_t word_ = 0, byte; word_ < PAGE_WORDS; word_++) \
    for (uint64_t rest_ = (print)->read[word_];               \
         rest_ && ((byte) = 64 * word_ + (uint32_t)__builtin_ctzll(rest_), 1); rest_ &= rest_ - 1)
