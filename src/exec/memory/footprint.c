#include "exec/memory/footprint.h"

#include <assert.h>

enum { FEW_PAGES = 12 };

static uint64_t page_key(uint64_t origin, uint64_t offset) {
  return hash_u64(hash_u64(origin) + (offset >> PAGE_BITS)) | 1;
}

static struct page_print *find_page(struct footprint *footprint, uint64_t origin, uint64_t offset) {
  if (footprint->pages.count > FEW_PAGES) {
    for (size_t i = footprint->numbers.count; i < footprint->pages.count; i++)
      map_put(&footprint->numbers,
              page_key(footprint->pages.at[i].origin, footprint->pages.at[i].offset), i + 1);
    uint64_t number = map_get(&footprint->numbers, page_key(origin, offset));
    struct page_print *page = number ? &footprint->pages.at[number - 1] : NULL;
    if (!page || (page->origin == origin && page->offset == offset))
      return page;
  }
  VECTOR_EACH (page, footprint->pages)
    if (page->origin == origin && page->offset == offset)
      return page;
  return NULL;
}

struct page_print *footprint_page(struct footprint *footprint, uint64_t origin, uint64_t offset) {
  assert(footprint->pages.at || !(footprint->pages.count | footprint->pages.room));
  offset -= offset % PAGE_BYTES;
  struct page_print *page =
      footprint->recent < footprint->pages.count ? &footprint->pages.at[footprint->recent] : NULL;
  if (page && page->origin == origin && page->offset == offset)
    return page;
  page = find_page(footprint, origin, offset);
  footprint->recent = page ? (size_t)(page - footprint->pages.at) : footprint->pages.count;
  if (!page)
    VECTOR_PUSH(footprint->pages, (struct page_print){.origin = origin, .offset = offset});
  return &footprint->pages.at[footprint->recent];
}

void footprint_add(struct footprint *footprint, uint64_t origin, uint64_t offset, uint64_t count,
                   enum touch touch) {
  struct page_print *page = footprint_page(footprint, origin, offset);
  for (uint64_t length; count; offset += length, count -= length) {
    if (offset - page->offset >= PAGE_BYTES)
      page = footprint_page(footprint, origin, offset);
    length = min_u64(count, 64 - offset % 64);
    uint64_t bytes = width_mask((unsigned)length) << offset % 64, word = offset % PAGE_BYTES / 64;
    if (touch == TOUCH_WRITE)
      page->written[word] |= bytes;
    else
      page->read[word] |= bytes & ~page->written[word];
  }
}

void footprint_follow(struct footprint *footprint, const struct footprint *later) {
  VECTOR_EACH (print, later->pages) {
    struct page_print *page = footprint_page(footprint, print->origin, print->offset);
    for (unsigned i = 0; i < PAGE_WORDS; i++)
      page->read[i] |= print->read[i] & ~page->written[i];
  }
}

void footprint_free(struct footprint *footprint) {
  VECTOR_FREE(footprint->pages);
  map_free(&footprint->numbers);
}
