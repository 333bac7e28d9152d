// Memory operations that are concrete, surely right, and of no concern to any feature. The
// interpreter and compiled code share them. One that returns false has done nothing that counts,
// and the instruction is left to `step`.
#pragma once
#include "exec/memory/access.h"

#define ALWAYS_INLINE __attribute__((always_inline)) static inline

// Whether no feature needs to hear of such operations.
static inline bool memory_is_unobserved(const struct exec *exec) {
  const struct events *on = &exec->features.listeners->on;
  return !exec->pager.tracker.touch && !on->before_step && !on->locates && !on->may_skip_accesses;
}

// `window` is the one for the address, and `limit` is one of its two. A pointer with no origin
// means whatever object is there, which is how flat regions are used.
ALWAYS_INLINE bool window_admits(const struct exec *exec, const struct window *window,
                                 uint64_t limit, struct value pointer, uint64_t size) {
  if (pointer.bits + (size - 1) - window->address >= limit)
    return false;
  return LIKELY(window->origin == pointer.tag) || pointer.tag <= ORIGIN_NULL ||
         (pointer.tag / ORIGIN_IS_LIMITED == 1 && origins_agree(pointer.tag, window->origin) &&
          subobjects_widen(&exec->subobjects, pointer.tag) == window->origin &&
          subobjects_room(&exec->subobjects, pointer.tag, window_offset(window, pointer.bits)) >=
              size);
}

// These two take up to 8 bytes, which the window admits.
ALWAYS_INLINE struct value window_read(struct pager *pager, const struct window *window,
                                       uint64_t address, uint32_t size) {
  uint32_t offset = address % PAGE_BYTES;
  uint64_t bits = word_from(window->bytes + offset, size);
  uint64_t states = word_from(window->states + offset, size);
  if (LIKELY(!states))
    return value_word(bits);
  if (size >= 2 && states == (POINTER_STATES & width_mask(8 * size)) &&
      size == pager->pointer_bytes)
    return value_pointer(bits, window_page(window)->origins[offset / ORIGIN_GRAIN]);
  return page_read(pager->terms, window_page(window), offset, size, pager->pointer_bytes);
}

// The value is no term.
ALWAYS_INLINE void window_write(struct pager *pager, const struct window *window, uint64_t address,
                                uint32_t size, struct value value) {
  uint32_t offset = address % PAGE_BYTES;
  uint64_t states = 0;
  if (value.tag) {
    uint64_t *origins = LIKELY(window_page(window)->origins)
                            ? window_page(window)->origins
                            : page_origins(pager->pool, window_page(window));
    states = BYTE_MIXED * EVERY_BYTE;
    if (value.tag != ORIGIN_MIXED && size == pager->pointer_bytes) {
      states = POINTER_STATES;
      origins[offset / ORIGIN_GRAIN] = value.tag;
    }
  }
  uint8_t *bytes = window->bytes + offset, *beside = window->states + offset;
  __builtin_memcpy(bytes, &value.bits, size);
  __builtin_memcpy(beside, &states, size);
}

// The object of the access; or NULL.
const struct object *concrete_object(struct exec *exec, struct value pointer, uint64_t size,
                                     enum access_kind kind);
// A window that admits the access, which is opened if need be; or NULL.
const struct window *concrete_window(struct exec *exec, struct value pointer, uint64_t size,
                                     enum access_kind kind);
// These take 1, 2, 4 or 8 bytes.
bool load_concretely(struct exec *exec, struct value pointer, uint32_t size, struct value *value);
bool store_concretely(struct exec *exec, struct value pointer, uint32_t size, struct value value);
// The running load or store, with its notes for the compiler.
bool access_concretely(struct exec *exec, struct value pointer, struct value *value);
bool copy_concretely(struct exec *exec, struct value to, struct value from, uint64_t size);
bool fill_concretely(struct exec *exec, struct value to, uint8_t byte, uint64_t size);
// The states of the bytes, ORed together; BYTE_TERM if it cannot tell.
uint8_t concrete_states(struct exec *exec, struct value pointer, uint64_t size);
// How many bytes, up to `limit`, are surely plain and neither zero nor `stop`.
uint64_t skip_concretely(struct exec *exec, struct value text, uint8_t stop, uint64_t limit);
// As __tine_compare, in runtime/engine.h.
enum { UNDECIDED = 256 };
int compare_concretely(struct exec *exec, struct value a, struct value b, uint64_t limit,
                       bool are_texts);
