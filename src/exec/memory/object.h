// An object: a variable or a heap block, made of pages. A page that was never written is absent.
// Offsets here are concrete and within the object; access.h checks them.
#pragma once
#include "base/vector.h"
#include "exec/memory/page.h"
#include "exec/memory/symbolic/chain.h"
#include "exec/memory/tree.h"

enum { OBJECT_HEADER_BYTES = 16 };

struct object {
  uint32_t references;
  bool zeroed; // absent pages are zero, not unset
  bool read_only : 1, undefined : 1;
  bool is_scoped : 1;               // a stack object whose function always has room for it
  bool is_mapping : 1;              // see mappings.h
  bool is_flat : 1, is_segment : 1; // as in struct global
  bool is_no_root : 1;              // its pointers keep no block from being a leak
  bool is_guarded : 1; // it gets no window, and features hear of each access before it is made
  bool dead : 1;       // a freed block, kept for its diagnostics until its slot is needed
  bool fixed : 1;      // its address was chosen for it, and has nothing to do with its slot
  uint8_t maker : 5;   // of a heap block: an enum block_maker
  bool never_leaks : 1;
  bool is_unraced : 1; // as in struct global
  bool has_header : 1; // no symbolic offset leads to its first OBJECT_HEADER_BYTES
  uint8_t sharing;     // an enum sharing
  uint32_t marks;      // a bit for each feature's row
  uint32_t slots;
  term_t size_term;    // TERM_NONE if the size is concrete
  uint32_t page_table; // see mappings.h
  uint64_t origin, address;
  uint64_t least_size, size; // the size is between them
  union {
    uint64_t previous; // the origin of the next older stack object of its frame, or fixed object
    struct {
      uint32_t call_path, freed_at; // of a heap block: who allocated it, and a location
    };
  };
  struct tree pages;
  struct write *writes;   // at symbolic offsets
  struct write *pointers; // see symbolic/pointers.h
};

// A page of the running state that may be used without looking anything up. Zeros are a closed one.
struct window {
  uint64_t origin, address;
  uint64_t read_limit, write_limit; // how many of its bytes
  uint8_t *bytes, *states;          // NULL unless the window is listed
  // For compiled code: the limited origin that was last admitted, and the bytes that it may reach.
  uint64_t member;
  uint16_t member_start, member_end;
  uint32_t page_number; // in its object
};

static inline struct page *window_page(const struct window *window) {
  return (struct page *)(window->bytes - offsetof(struct page, bytes));
}
// Of an address in the window, from the start of its object.
static inline uint64_t window_offset(const struct window *window, uint64_t address) {
  return (uint64_t)window->page_number << PAGE_BITS | address % PAGE_BYTES;
}

// A path that misses often gets more of them, until they are all closed.
enum { WINDOW_BITS = 6, FIRST_WINDOWS = 1 << 12, MOST_WINDOWS = 1 << 18 };
_Static_assert(sizeof(struct window) == 1 << WINDOW_BITS, "an address is shifted to find one");

enum touch {
  TOUCH_SHAPE, // the object's size and life, but none of its bytes
  TOUCH_READ,
  TOUCH_WRITE,
  TOUCH_WINDOW, // of the page with that offset, which is opened only if the tracker agrees
};

struct tracker {
  bool (*touch)(void *context, const struct object *object, uint64_t offset, uint64_t count,
                enum touch touch); // NULL if nothing is tracked
  void *context;
};

// What all of a run's memory operations share.
struct pager {
  struct pool *pool;
  struct terms *terms;
  unsigned pointer_bytes;
  struct page *zeros, *unset; // what absent pages hold
  struct tracker tracker;
  VECTOR(struct meeting) meetings; // scratch
  u32_vector listed;               // the windows that may be open
  uint64_t evictions;              // since their number last changed
  uint64_t window_mask;            // the offset of the last one in use
  char *windows;
};

// `pager` is zeroed.
void pager_init(struct pager *pager, struct pool *pool, struct terms *terms,
                unsigned pointer_bytes);
void pager_free(struct pager *pager);

static inline bool pager_touch(const struct pager *pager, const struct object *object,
                               uint64_t offset, uint64_t count, enum touch touch) {
  return LIKELY(!pager->tracker.touch) ||
         pager->tracker.touch(pager->tracker.context, object, offset, count, touch);
}

// For a look at memory that is not the program's own. The caller puts the tracker back.
static inline struct tracker pager_untrack(struct pager *pager) {
  struct tracker tracker = pager->tracker;
  pager->tracker.touch = NULL;
  return tracker;
}

// The page with that offset, as it is under the object's chain.
static inline struct page *page_stored(const struct pager *pager, const struct object *object,
                                       uint64_t offset) {
  struct page *page = tree_get(&object->pages, offset >> PAGE_BITS);
  return page ? page : object->zeroed ? pager->zeros : pager->unset;
}

// The same with the chain worked in, so that it says all there is to say of its bytes.
static inline struct page *page_at(struct pager *pager, const struct object *object,
                                   uint64_t offset) {
  if (UNLIKELY(object->writes))
    chain_settle(pager, object, offset & -(uint64_t)PAGE_BYTES, PAGE_BYTES);
  return page_stored(pager, object, offset);
}

static inline struct position object_position(struct pager *pager, uint64_t offset, uint32_t size) {
  return (struct position){term_constant(pager->terms, 8 * pager->pointer_bytes, offset), size,
                           (struct places){.first = offset, .count = 1}};
}

static inline struct window *pager_window(const struct pager *pager, uint64_t address) {
  return (struct window *)(pager->windows +
                           (address >> (PAGE_BITS - WINDOW_BITS) & pager->window_mask));
}
// Opens a window on the page with that offset. To be writable, the page must just have been
// written. Returns NULL if it can have none.
struct window *pager_open(struct pager *pager, const struct object *object, uint64_t offset,
                          bool writable);
// For a caller that is about to open one in place of another. Nothing may be tracked, since what a
// tracker hears depends on the number of windows.
void pager_note_miss(struct pager *pager, uint64_t address);
// When another state is about to run.
void pager_close_all(struct pager *pager);
// When the running state has forked, and so shares its pages.
void pager_protect_all(struct pager *pager);

struct object *object_copy(struct pool *pool, const struct object *object);
void object_destroy(struct pool *pool, void *object);
void object_drop_pages(struct pager *pager, struct object *object);
// Gives an object that has no bytes yet those of another.
void object_share_bytes(struct object *object, const struct object *other);
void object_swap_bytes(struct object *a, struct object *b);
// Whether it holds more than its pages show.
static inline bool object_has_chain(const struct object *object) {
  return object->writes || object->pointers;
}
static inline bool objects_share_bytes(const struct object *a, const struct object *b) {
  return a->pages.root == b->pages.root && a->writes == b->writes && a->pointers == b->pointers;
}
// Opens a writable window on a page of an object that the running state alone holds.
struct window *object_open_page(struct pager *pager, struct object *object, uint64_t offset);
// The same for one that has just been made, and fits a page.
void object_open_new(struct pager *pager, struct object *object);
void object_close_windows(struct pager *pager, const struct object *object);
void object_mark(struct terms *terms, struct map *seen, const struct object *object);

// The functions that write need an object that the running state alone holds.
struct value object_read(struct pager *pager, const struct object *object, uint64_t offset,
                         uint32_t count);
// What the pages hold under the chain. The tracker does not hear of it.
struct value object_read_stored(struct pager *pager, const struct object *object, uint64_t offset,
                                uint32_t count);
void object_write(struct pager *pager, struct object *object, uint64_t offset, uint32_t count,
                  struct value value);
void object_write_bytes(struct pager *pager, struct object *object, uint64_t offset,
                        const uint8_t *bytes, uint64_t count);
void object_fill(struct pager *pager, struct object *object, uint64_t offset, uint64_t count,
                 struct value byte);
// The ranges may overlap.
void object_move(struct pager *pager, struct object *to, uint64_t to_offset,
                 const struct object *from, uint64_t from_offset, uint64_t count);
// The states of all the bytes in a range, ORed together. Where the chain reaches, BYTE_TERM stands
// for BYTE_UNSET too.
uint8_t object_states(const struct pager *pager, const struct object *object, uint64_t offset,
                      uint64_t count);
// Whether a byte in the range is part of a pointer. The tracker does not hear of it.
bool object_has_origins(const struct object *object, uint64_t offset, uint64_t count);
// How many bytes at the start of a range are plain, and neither zero nor `stop`.
uint64_t object_skip(struct pager *pager, const struct object *object, uint64_t offset,
                     uint64_t count, uint8_t stop);
