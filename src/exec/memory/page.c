#include "exec/memory/page.h"

#include "exec/values.h"

#include <string.h>

enum { FEW_BYTES = 32 }; // for which a loop is quicker than a call

static size_t cells_size(const struct page *page) { return page->size * sizeof(struct cell); }

static size_t origins_size(const struct page *page) {
  return page->size / ORIGIN_GRAIN * sizeof(uint64_t);
}

static size_t block_size(uint32_t size) { return sizeof(struct page) + 2 * (size_t)size; }

struct page *page_new(struct pool *pool, uint32_t size, bool zeroed) {
  size = (size + 7) & ~7U;
  struct page *page = pool_take(pool, block_size(size));
  *page = (struct page){.references = 1, .size = size};
  uint64_t zeros = 0, states = zeroed ? 0 : BYTE_UNSET * EVERY_BYTE;
  for (uint32_t i = 0; i < size && size <= FEW_BYTES; i += sizeof states) {
    memcpy(page->bytes + i, &zeros, sizeof zeros);
    memcpy(page->bytes + size + i, &states, sizeof states);
  }
  if (size > FEW_BYTES) {
    memset(page->bytes, 0, size);
    memset(page_states(page), (uint8_t)states, size);
  }
  return page;
}

struct page *page_copy(struct pool *pool, const struct page *page) {
  struct page *copy = memcpy(pool_take(pool, block_size(page->size)), page, block_size(page->size));
  copy->references = 1;
  if (page->cells)
    copy->cells = memcpy(pool_take(pool, cells_size(page)), page->cells, cells_size(page));
  if (page->origins)
    copy->origins = memcpy(pool_take(pool, origins_size(page)), page->origins, origins_size(page));
  return copy;
}

void page_destroy(struct pool *pool, void *page) {
  struct page *dead = page;
  if (dead->cells)
    pool_give(pool, dead->cells, cells_size(dead));
  if (dead->origins)
    pool_give(pool, dead->origins, origins_size(dead));
  pool_give(pool, dead, block_size(dead->size));
}

void page_mark(struct terms *terms, const struct page *page) {
  for (uint32_t i = 0; page->cells && i < page->size; i++)
    if (page_states(page)[i] & BYTE_TERM) {
      term_mark(terms, page->cells[i].term);
      term_mark(terms, page->cells[i].unset);
    }
}

uint8_t page_any_state(const struct page *page, uint32_t offset, uint32_t count) {
  const uint8_t *states = page_states(page) + offset;
  uint64_t any = 0;
  for (; count >= 8; states += 8, count -= 8)
    any |= word_from(states, 8);
  while (count)
    any |= states[--count];
  any |= any >> 32;
  any |= any >> 16;
  return (uint8_t)(any | any >> 8);
}

uint32_t page_skip(const struct page *page, uint32_t offset, uint32_t count, uint8_t stop) {
  const uint8_t *bytes = page->bytes + offset, *states = page_states(page) + offset;
  uint32_t i = 0;
  while (count - i >= 8 && !(word_from(states + i, 8) | zero_bytes(word_from(bytes + i, 8)) |
                             zero_bytes(word_from(bytes + i, 8) ^ stop * EVERY_BYTE)))
    i += 8;
  while (i < count && !states[i] && bytes[i] && bytes[i] != stop)
    i++;
  return i;
}

static uint64_t origin_at(const struct page *page, uint32_t offset, uint32_t count,
                          unsigned pointer_bytes) {
  const uint8_t *states = page_states(page) + offset;
  bool whole = count == pointer_bytes, any = false;
  for (uint32_t i = 0; i < count; i++) {
    whole &= (states[i] & BYTE_MIXED) == (i ? BYTE_REST : BYTE_FIRST);
    any |= states[i] & BYTE_MIXED;
  }
  return whole ? page->origins[offset / ORIGIN_GRAIN] : any;
}

static term_t bytes_of(struct terms *terms, term_t whole, unsigned first, uint32_t count) {
  return !whole || term_width(terms, whole) == 8 * count
             ? whole
             : term_extract(terms, whole, 8 * first, 8 * count);
}

// Reads as many bytes as belong together, up to `*count`: those of one cell, or concrete ones.
static struct cell read_run(struct terms *terms, const struct page *page, uint32_t offset,
                            uint32_t *count) {
  const uint8_t *states = page_states(page) + offset;
  uint32_t length = 0;
  if (states[0] & BYTE_TERM) {
    const struct cell *cells = page->cells + offset;
    unsigned first = states[0] >> BYTE_INDEX_SHIFT;
    for (length = 1; length < *count && states[length] & BYTE_TERM &&
                     states[length] >> BYTE_INDEX_SHIFT == first + length &&
                     cells[length].term == cells[0].term && cells[length].unset == cells[0].unset;
         length++) {
    }
    *count = length;
    return (struct cell){bytes_of(terms, cells->term, first, length),
                         bytes_of(terms, cells->unset, first, length)};
  }
  uint64_t words[2] = {0}, unset[2] = {0};
  for (; length < *count && !(states[length] & BYTE_TERM); length++)
    if (states[length] & BYTE_UNSET)
      unset[length / 8] |= UINT64_C(0xff) << length % 8 * 8;
  memcpy(words, page->bytes + offset, length);
  *count = length;
  return (struct cell){term_wide_constant(terms, 8 * length, words),
                       unset[0] | unset[1] ? term_wide_constant(terms, 8 * length, unset)
                                           : TERM_NONE};
}

struct value page_read(struct terms *terms, const struct page *page, uint32_t offset,
                       uint32_t count, unsigned pointer_bytes) {
  uint8_t states = page_any_state(page, offset, count);
  uint64_t origin = states & BYTE_MIXED ? origin_at(page, offset, count, pointer_bytes) : 0;
  if (!(states & (BYTE_TERM | BYTE_UNSET)) && count <= 8) {
    uint64_t bits = 0;
    memcpy(&bits, page->bytes + offset, count);
    return value_pointer(bits, origin);
  }
  uint32_t done = count;
  struct cell whole = read_run(terms, page, offset, &done);
  for (uint32_t length; done < count; done += length) {
    length = count - done;
    struct cell part = read_run(terms, page, offset + done, &length);
    whole.term = term_concat(terms, part.term, whole.term);
    if (part.unset || whole.unset)
      whole.unset = term_concat(terms, part.unset ? part.unset : term_zeros(terms, 8 * length),
                                whole.unset ? whole.unset : term_zeros(terms, 8 * done));
  }
  return value_from(terms, whole.term, whole.unset, origin);
}

static struct cell *cells_of(struct pool *pool, struct page *page) {
  if (!page->cells)
    page->cells = pool_take(pool, cells_size(page));
  return page->cells;
}

uint64_t *page_origins(struct pool *pool, struct page *page) {
  if (!page->origins)
    page->origins = pool_take(pool, origins_size(page));
  return page->origins;
}

void page_set_origin(struct pool *pool, struct page *page, uint32_t offset, uint32_t first,
                     uint32_t count, uint64_t origin) {
  uint64_t *origins = page_origins(pool, page);
  uint8_t *states = page_states(page) + offset;
  for (uint32_t i = 0; i < count; i++)
    states[i] = (uint8_t)((states[i] & ~BYTE_MIXED) | (origin == ORIGIN_MIXED ? BYTE_MIXED
                                                       : first + i            ? BYTE_REST
                                                                              : BYTE_FIRST));
  if (origin != ORIGIN_MIXED && !first)
    origins[offset / ORIGIN_GRAIN] = origin;
}

static uint8_t constant_byte(struct terms *terms, term_t constant, uint32_t index) {
  if (index < 8)
    return (uint8_t)(term_constant_value(terms, constant) >> 8 * index);
  term_t high = term_extract(terms, constant, 64, term_width(terms, constant) - 64);
  return constant_byte(terms, high, index - 8);
}

void page_write(struct pool *pool, struct terms *terms, struct page *page, uint32_t offset,
                uint32_t count, struct value value, unsigned pointer_bytes) {
  uint8_t *bytes = page->bytes + offset, *states = page_states(page) + offset;
  if (!value_is_term(value)) {
    memcpy(bytes, &value.bits, count);
    memset(states, 0, count);
  } else {
    struct cell cell = {value.term, value_has_unset(value) ? value.shadow : TERM_NONE};
    bool constant =
        term_is_constant(terms, cell.term) && (!cell.unset || term_is_constant(terms, cell.unset));
    for (uint32_t i = 0; i < count; i++) {
      uint8_t unset = constant && cell.unset ? constant_byte(terms, cell.unset, i) : 0;
      bytes[i] = constant ? constant_byte(terms, cell.term, i) : 0;
      if (constant && (!unset || (unset == 0xff && !bytes[i]))) {
        states[i] = unset ? BYTE_UNSET : 0;
      } else {
        states[i] = (uint8_t)(BYTE_TERM | i << BYTE_INDEX_SHIFT);
        cells_of(pool, page)[offset + i] = cell;
      }
    }
  }
  if (value_origin(value))
    page_set_origin(pool, page, offset, 0, count,
                    count == pointer_bytes ? value_origin(value) : ORIGIN_MIXED);
}

uint8_t page_move(struct pool *pool, struct page *to, uint32_t to_offset, const struct page *from,
                  uint32_t from_offset, uint32_t count) {
  const uint8_t *states = page_states(from) + from_offset;
  memcpy(to->bytes + to_offset, from->bytes + from_offset, count);
  memcpy(page_states(to) + to_offset, states, count);
  uint8_t any = page_any_state(from, from_offset, count);
  for (uint32_t i = 0; any & BYTE_TERM && i < count; i++)
    if (states[i] & BYTE_TERM)
      cells_of(pool, to)[to_offset + i] = from->cells[from_offset + i];
  uint64_t *origins = any & BYTE_MIXED ? page_origins(pool, to) : NULL;
  for (uint32_t i = 0; origins && i < count; i++)
    if (count - i >= 8 && word_from(states + i, 8) == POINTER_STATES) {
      origins[(to_offset + i) / ORIGIN_GRAIN] = from->origins[(from_offset + i) / ORIGIN_GRAIN];
      i += 7;
    } else if ((states[i] & BYTE_MIXED) == BYTE_FIRST) {
      origins[(to_offset + i) / ORIGIN_GRAIN] = from->origins[(from_offset + i) / ORIGIN_GRAIN];
    }
  return any;
}
