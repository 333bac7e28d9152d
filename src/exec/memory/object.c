#include "exec/memory/object.h"

#include "exec/values.h"

#include <string.h>

enum { FIRST_MASK = (FIRST_WINDOWS - 1) << WINDOW_BITS, TABLE_BYTES = MOST_WINDOWS << WINDOW_BITS };

void pager_init(struct pager *pager, struct pool *pool, struct terms *terms,
                unsigned pointer_bytes) {
  pager->pool = pool;
  pager->terms = terms;
  pager->pointer_bytes = pointer_bytes;
  pager->zeros = page_new(pool, PAGE_BYTES, true);
  pager->unset = page_new(pool, PAGE_BYTES, false);
  pager->windows = xreserve(TABLE_BYTES);
  pager->window_mask = FIRST_MASK;
}

void pager_free(struct pager *pager) {
  page_destroy(pager->pool, pager->zeros);
  page_destroy(pager->pool, pager->unset);
  unreserve(pager->windows, TABLE_BYTES);
  VECTOR_FREE(pager->listed);
  VECTOR_FREE(pager->meetings);
}

static uint32_t in_page(uint64_t offset) { return offset & (PAGE_BYTES - 1); }

// How many of `count` bytes lie in the page that has the first.
static uint32_t page_share(uint64_t offset, uint64_t count) {
  return (uint32_t)min_u64(count, PAGE_BYTES - in_page(offset));
}

// Whoever opens a page of an object with a table has seen that the table allows it.
static inline uint64_t windows_end(const struct object *object) {
  return object->page_table ? object->size : object->least_size;
}

static inline struct window *open_window(struct pager *pager, const struct object *object,
                                         uint64_t start, struct page *page, bool writable) {
  struct window *window = pager_window(pager, object->address + start);
  if (!window->bytes)
    VECTOR_PUSH(pager->listed, (uint32_t)((char *)window - pager->windows));
  window->origin = object->origin;
  window->address = object->address + start;
  window->read_limit = page_share(start, windows_end(object) - start);
  window->write_limit = writable ? window->read_limit : 0;
  window->bytes = page->bytes;
  window->states = page_states(page);
  window->member = window->member_end = 0;
  window->page_number = (uint32_t)(start >> PAGE_BITS);
  return window;
}

static inline bool may_open(struct pager *pager, const struct object *object, uint64_t start) {
  return !(object->address % PAGE_BYTES) && !object->is_guarded && start < windows_end(object) &&
         !object->pointers &&
         !(object->writes && chain_reaches(object->writes, start, PAGE_BYTES)) &&
         pager_touch(pager, object, start, page_share(start, object->size - start), TOUCH_WINDOW);
}

struct window *pager_open(struct pager *pager, const struct object *object, uint64_t offset,
                          bool writable) {
  uint64_t start = offset - in_page(offset);
  return may_open(pager, object, start)
             ? open_window(pager, object, start, page_stored(pager, object, start), writable)
             : NULL;
}

static void close_listed(struct pager *pager) {
  VECTOR_EACH (offset, pager->listed)
    *(struct window *)(pager->windows + *offset) = (struct window){0};
  pager->listed.count = 0;
}

void pager_note_miss(struct pager *pager, uint64_t address) {
  const struct window *window = pager_window(pager, address);
  if (!window->read_limit || address - window->address < PAGE_BYTES ||
      ++pager->evictions < pager->window_mask >> WINDOW_BITS ||
      2 * pager->window_mask > TABLE_BYTES)
    return;
  close_listed(pager);
  pager->window_mask |= pager->window_mask << 2;
  pager->evictions = 0;
}

static void close_window(struct pager *pager, const struct object *object, uint64_t offset) {
  struct window *window = pager_window(pager, object->address + offset);
  window->read_limit = window->write_limit = 0;
}

void pager_close_all(struct pager *pager) {
  close_listed(pager);
  pager->window_mask = FIRST_MASK;
  pager->evictions = 0;
}

void pager_protect_all(struct pager *pager) {
  if (pager->listed.count > 64) // so that a fork's cost does not depend on what ran before it
    close_listed(pager);
  VECTOR_EACH (offset, pager->listed)
    ((struct window *)(pager->windows + *offset))->write_limit = 0;
}

void object_close_windows(struct pager *pager, const struct object *object) {
  if (object->size >> PAGE_BITS > pager->listed.count) {
    close_listed(pager);
    return;
  }
  for (uint64_t offset = 0; offset < object->size; offset += PAGE_BYTES)
    close_window(pager, object, offset);
}

struct object *object_copy(struct pool *pool, const struct object *object) {
  struct object *copy = pool_take(pool, sizeof *copy);
  *copy = *object;
  copy->references = 1;
  object_share_bytes(copy, object);
  return copy;
}

static inline void release_bytes(struct pool *pool, const struct object *object) {
  struct page *only = object->pages.root;
  if (object->pages.height)
    tree_release(pool, object->pages, page_destroy);
  else if (only && !--only->references)
    page_destroy(pool, only);
  if (UNLIKELY(object->writes || object->pointers)) {
    chain_release(object->writes);
    chain_release(object->pointers);
  }
}

void object_destroy(struct pool *pool, void *object) {
  release_bytes(pool, object);
  pool_give(pool, object, sizeof(struct object));
}

static void take_bytes(struct object *object, const struct object *other) {
  object->pages = other->pages;
  object->writes = other->writes;
  object->pointers = other->pointers;
}

void object_drop_pages(struct pager *pager, struct object *object) {
  release_bytes(pager->pool, object);
  take_bytes(object, &(struct object){0});
}

void object_share_bytes(struct object *object, const struct object *other) {
  object->pages = tree_share(&other->pages);
  object->writes = chain_share(other->writes);
  object->pointers = chain_share(other->pointers);
}

void object_swap_bytes(struct object *a, struct object *b) {
  struct object first = *a;
  take_bytes(a, b);
  take_bytes(b, &first);
}

static void mark_page(void *terms, void *page, uint64_t index) {
  (void)index;
  page_mark(terms, page);
}

void object_mark(struct terms *terms, struct map *seen, const struct object *object) {
  term_mark(terms, object->size_term);
  chain_mark(terms, seen, object->writes);
  chain_mark(terms, seen, object->pointers);
  tree_visit(&object->pages, &(struct tree_visitor){mark_page, terms, seen});
}

static struct page *own_page(struct pager *pager, struct object *object, uint64_t offset) {
  void **slot = tree_own(pager->pool, &object->pages, offset >> PAGE_BITS);
  struct page *page = *slot;
  if (page && page->references == 1)
    return page;
  uint64_t start = offset - in_page(offset);
  close_window(pager, object, start);
  if (page)
    page->references--;
  *slot = page ? page_copy(pager->pool, page)
               : page_new(pager->pool, page_share(start, object->size - start), object->zeroed);
  return *slot;
}

struct window *object_open_page(struct pager *pager, struct object *object, uint64_t offset) {
  struct page *page = own_page(pager, object, offset);
  uint64_t start = offset - in_page(offset);
  return may_open(pager, object, start) ? open_window(pager, object, start, page, true) : NULL;
}

void object_open_new(struct pager *pager, struct object *object) {
  object->pages.root = page_new(pager->pool, (uint32_t)object->size, object->zeroed);
  if (may_open(pager, object, 0))
    open_window(pager, object, 0, object->pages.root, true);
}

// Makes a whole page the same as one of another object, or of this one.
static void share_page(struct pager *pager, struct object *object, uint64_t offset,
                       struct page *page) {
  void **slot = tree_own(pager->pool, &object->pages, offset >> PAGE_BITS);
  page->references++;
  tree_release(pager->pool, (struct tree){.root = *slot}, page_destroy);
  *slot = page;
  close_window(pager, object, offset);
}

// The origin of a pointer that straddles two pages.
static uint64_t split_origin(const struct pager *pager, const struct object *object,
                             uint64_t offset) {
  for (uint32_t i = 0; i < pager->pointer_bytes; i++)
    if ((page_states(page_stored(pager, object, offset + i))[in_page(offset + i)] & BYTE_MIXED) !=
        (i ? BYTE_REST : BYTE_FIRST))
      return ORIGIN_MIXED;
  return page_stored(pager, object, offset)->origins[in_page(offset) / ORIGIN_GRAIN];
}

struct value object_read_stored(struct pager *pager, const struct object *object, uint64_t offset,
                                uint32_t count) {
  struct terms *terms = pager->terms;
  struct value whole = {0};
  for (uint32_t done = 0, length; done < count; done += length) {
    length = (uint32_t)min_u64(page_share(offset + done, count - done), CELL_MAX_BYTES);
    struct value part = page_read(terms, page_stored(pager, object, offset + done),
                                  in_page(offset + done), length, pager->pointer_bytes);
    if (length == count)
      return part;
    if (done)
      part = value_from(terms,
                        term_concat(terms, value_term(terms, part, 8 * length),
                                    value_term(terms, whole, 8 * done)),
                        term_concat(terms, value_unset_bits(terms, part, 8 * length),
                                    value_unset_bits(terms, whole, 8 * done)),
                        origin_of_mixture(value_origin(part), value_origin(whole)));
    whole = part;
  }
  if (value_origin(whole) && count == pager->pointer_bytes)
    whole.tag = (whole.tag & TAG_TERM) | split_origin(pager, object, offset);
  return whole;
}

struct value object_read(struct pager *pager, const struct object *object, uint64_t offset,
                         uint32_t count) {
  pager_touch(pager, object, offset, count, TOUCH_READ);
  struct value stored = object_read_stored(pager, object, offset, count);
  if (LIKELY(!object->writes) || !chain_reaches(object->writes, offset, count))
    return stored;
  struct position at = object_position(pager, offset, count);
  return chain_read(pager, object->writes, &at, stored, NULL);
}

static void begin_write(struct pager *pager, struct object *object, uint64_t offset,
                        uint64_t count) {
  pager_touch(pager, object, offset, count, TOUCH_WRITE);
  if (UNLIKELY(object->writes))
    chain_note_store(&object->writes, offset, count);
}

static struct value bytes_of(struct terms *terms, struct value value, uint32_t count,
                             uint32_t first, uint32_t length) {
  term_t unset =
      value_has_unset(value) ? term_extract(terms, value.shadow, 8 * first, 8 * length) : TERM_NONE;
  return value_from(terms,
                    term_extract(terms, value_term(terms, value, 8 * count), 8 * first, 8 * length),
                    unset, ORIGIN_NONE);
}

void object_write(struct pager *pager, struct object *object, uint64_t offset, uint32_t count,
                  struct value value) {
  begin_write(pager, object, offset, count);
  for (uint32_t done = 0, length; done < count; done += length) {
    length = (uint32_t)min_u64(page_share(offset + done, count - done), CELL_MAX_BYTES);
    struct page *page = own_page(pager, object, offset + done);
    page_write(pager->pool, pager->terms, page, in_page(offset + done), length,
               length == count ? value : bytes_of(pager->terms, value, count, done, length),
               pager->pointer_bytes);
    if (length < count && value_origin(value))
      page_set_origin(pager->pool, page, in_page(offset + done), done, length,
                      count == pager->pointer_bytes ? value_origin(value) : ORIGIN_MIXED);
  }
}

void object_write_bytes(struct pager *pager, struct object *object, uint64_t offset,
                        const uint8_t *bytes, uint64_t count) {
  begin_write(pager, object, offset, count);
  for (uint64_t done = 0, length; done < count; done += length) {
    length = page_share(offset + done, count - done);
    struct page *page = own_page(pager, object, offset + done);
    memcpy(page->bytes + in_page(offset + done), bytes + done, length);
    memset(page_states(page) + in_page(offset + done), 0, length);
  }
}

void object_fill(struct pager *pager, struct object *object, uint64_t offset, uint64_t count,
                 struct value byte) {
  begin_write(pager, object, offset, count);
  if (!byte.tag && !byte.bits && count == object->size && count > PAGE_BYTES) {
    object_close_windows(pager, object);
    object_drop_pages(pager, object);
    object->zeroed = true;
    return;
  }
  struct page *full = NULL; // every whole page can be this one
  for (uint32_t length; count; offset += length, count -= length) {
    if (!byte.tag && !byte.bits && object->zeroed && count > PAGE_BYTES) {
      uint64_t next = min_u64(tree_next(&object->pages, offset >> PAGE_BITS),
                              (offset + count - 1) >> PAGE_BITS);
      uint64_t absent = max_u64(next << PAGE_BITS, offset) - offset;
      offset += absent;
      count -= absent;
    }
    length = page_share(offset, count);
    if (full && length == PAGE_BYTES) {
      share_page(pager, object, offset, full);
      continue;
    }
    struct page *page = own_page(pager, object, offset);
    memset(page->bytes + in_page(offset), (int)byte.bits, length);
    memset(page_states(page) + in_page(offset), 0, length);
    for (uint32_t i = 0; value_is_term(byte) && i < length; i++)
      page_write(pager->pool, pager->terms, page, in_page(offset) + i, 1, byte,
                 pager->pointer_bytes);
    if (length == PAGE_BYTES) {
      full = page;
      close_window(pager, object, offset);
    }
  }
}

void object_move(struct pager *pager, struct object *to, uint64_t to_offset,
                 const struct object *from, uint64_t from_offset, uint64_t count) {
  pager_touch(pager, from, from_offset, count, TOUCH_READ);
  struct write *moved = NULL;
  // A long copy takes the chain along, unless the target has one of its own to keep.
  if (UNLIKELY(from->writes) && count > PAGE_BYTES && !chain_reaches(to->writes, 0, to_offset) &&
      !chain_reaches(to->writes, to_offset + count, to->size - to_offset - count)) {
    if (to_offset < from_offset) // a write that straddles the start may have no place in the copy
      chain_settle(pager, from, from_offset, CELL_MAX_BYTES);
    moved = chain_move(pager, from->writes, from_offset, to_offset, count);
  } else if (UNLIKELY(from->writes)) {
    chain_settle(pager, from, from_offset, count);
  }
  begin_write(pager, to, to_offset, count);
  if (moved) {
    object_close_windows(pager, to);
    chain_release(to->writes);
    to->writes = moved;
  }
  // While this reference lasts, a write to the source's own pages goes to copies of them.
  struct object before = {.zeroed = from->zeroed};
  bool overlaps = to == from && to_offset < from_offset + count && from_offset < to_offset + count;
  if (overlaps)
    before.pages = tree_share(&from->pages);
  for (uint32_t length; count; to_offset += length, from_offset += length, count -= length) {
    length = page_share(to_offset, page_share(from_offset, count));
    struct page *target = length < PAGE_BYTES ? own_page(pager, to, to_offset) : NULL;
    struct page *page = page_stored(pager, overlaps ? &before : from, from_offset);
    if (target) {
      page_move(pager->pool, target, in_page(to_offset), page, in_page(from_offset), length);
    } else {
      close_window(pager, from, from_offset);
      share_page(pager, to, to_offset, page);
    }
  }
  tree_release(pager->pool, before.pages, page_destroy);
}

uint8_t object_states(const struct pager *pager, const struct object *object, uint64_t offset,
                      uint64_t count) {
  uint8_t all = 0;
  pager_touch(pager, object, offset, count, TOUCH_READ);
  bool is_reached = object->writes && chain_reaches(object->writes, offset, count);
  for (uint32_t length; count; offset += length, count -= length) {
    length = page_share(offset, count);
    all |= page_any_state(page_stored(pager, object, offset), in_page(offset), length);
  }
  return is_reached ? (all & ~BYTE_UNSET) | BYTE_TERM : all;
}

bool object_has_origins(const struct object *object, uint64_t offset, uint64_t count) {
  uint64_t end = offset + count, last = (end - 1) >> PAGE_BITS;
  for (uint64_t index = offset >> PAGE_BITS;
       count && (index = tree_next(&object->pages, index)) <= last; index++) {
    const struct page *page = tree_get(&object->pages, index);
    uint64_t start = index << PAGE_BITS, stop = min_u64(end, start + PAGE_BYTES);
    for (uint64_t at = max_u64(offset, start); page->origins && at < stop; at++)
      if (page_states(page)[in_page(at)] & BYTE_MIXED)
        return true;
  }
  return false;
}

uint64_t object_skip(struct pager *pager, const struct object *object, uint64_t offset,
                     uint64_t count, uint8_t stop) {
  uint64_t plain = 0;
  for (uint32_t length = 0, skipped = 0; plain < count && skipped == length; plain += skipped) {
    length = page_share(offset + plain, count - plain);
    skipped =
        page_skip(page_at(pager, object, offset + plain), in_page(offset + plain), length, stop);
  }
  if (count)
    pager_touch(pager, object, offset, min_u64(plain + 1, count), TOUCH_READ);
  return plain;
}
