#include "exec/memory/concrete.h"

#include "exec/memory/mappings.h"
#include "exec/memory/transfer.h"

#include <string.h>

const struct object *concrete_object(struct exec *exec, struct value pointer, uint64_t size,
                                     enum access_kind kind) {
  if (value_is_term(pointer) || !memory_is_unobserved(exec))
    return NULL;
  const struct object *object = access_surely_right(exec, pointer, size, kind);
  if (UNLIKELY(!object))
    object = mapping_surely_right(exec, pointer, size, kind);
  if (!object || object->is_guarded || object->pointers || exec->pool->bytes > exec->most_bytes ||
      (object->marks && kind == ACCESS_WRITE && exec->features.listeners->on.accessed))
    return NULL;
  // Just what may have a window is concrete, so that it does not matter which ones are open.
  uint64_t offset = pointer.bits - object->address, start = offset & -(uint64_t)PAGE_BYTES;
  uint64_t end = (offset + size + PAGE_BYTES - 1) & -(uint64_t)PAGE_BYTES;
  return UNLIKELY(object->writes) && chain_reaches(object->writes, start, end - start) ? NULL
                                                                                       : object;
}

ALWAYS_INLINE const struct window *window_for(struct exec *exec, struct value pointer,
                                              uint64_t size, enum access_kind kind) {
  struct pager *pager = &exec->pager;
  const struct window *window = pager_window(pager, pointer.bits);
  if (size - 1 >= PAGE_BYTES - pointer.bits % PAGE_BYTES)
    return NULL;
  if (window_admits(exec, window, kind == ACCESS_WRITE ? window->write_limit : window->read_limit,
                    pointer, size))
    return window;
  const struct object *object = concrete_object(exec, pointer, size, kind);
  if (!object)
    return NULL;
  uint64_t offset = pointer.bits - object->address;
  pager_note_miss(pager, pointer.bits);
  return kind == ACCESS_WRITE ? object_open_page(pager, own_object(exec, object), offset)
                              : pager_open(pager, object, offset, false);
}

const struct window *concrete_window(struct exec *exec, struct value pointer, uint64_t size,
                                     enum access_kind kind) {
  return window_for(exec, pointer, size, kind);
}

bool load_concretely(struct exec *exec, struct value pointer, uint32_t size, struct value *value) {
  struct pager *pager = &exec->pager;
  const struct window *window = window_for(exec, pointer, size, ACCESS_READ);
  const struct object *object = window ? NULL : concrete_object(exec, pointer, size, ACCESS_READ);
  if (object)
    *value = object_read(pager, object, pointer.bits - object->address, size);
  else if (window)
    *value = window_read(pager, window, pointer.bits, size);
  return window || object;
}

// A term with unset bits is what a copy of a struct's padding makes. Any other term is for `step`,
// which may find that the path has fixed it.
bool store_concretely(struct exec *exec, struct value pointer, uint32_t size, struct value value) {
  struct pager *pager = &exec->pager;
  if (value_is_term(value) && !value_has_unset(value))
    return false;
  const struct window *window =
      value_is_term(value) ? NULL : window_for(exec, pointer, size, ACCESS_WRITE);
  const struct object *object = window ? NULL : concrete_object(exec, pointer, size, ACCESS_WRITE);
  if (object)
    object_write(pager, own_object(exec, object), pointer.bits - object->address, size, value);
  else if (window && size == 8)
    window_write(pager, window, pointer.bits, 8, value);
  else if (window && size == 4)
    window_write(pager, window, pointer.bits, 4, value);
  else if (window && size == 2)
    window_write(pager, window, pointer.bits, 2, value);
  else if (window)
    window_write(pager, window, pointer.bits, 1, value);
  return window || object;
}

bool access_concretely(struct exec *exec, struct value pointer, struct value *value) {
  struct instruction *at = exec->at;
  if (!(at->op == OP_LOAD ? load_concretely(exec, pointer, at->width / 8, value)
                          : store_concretely(exec, pointer, at->width / 8, *value)))
    return false;
  at->has_met_origin |= value->tag != 0;
  return true;
}

bool copy_concretely(struct exec *exec, struct value to, struct value from, uint64_t size) {
  if (!memory_is_unobserved(exec))
    return false;
  if (!size)
    return true;
  // The target comes first, since it may get a copy of the source's page.
  const struct window *window = ranges_are_apart(to.bits, size, from.bits, size)
                                    ? window_for(exec, to, size, ACCESS_WRITE)
                                    : NULL;
  struct page *page = window ? window_page(window) : NULL;
  if (page && (window = window_for(exec, from, size, ACCESS_READ))) {
    if (page_move(exec->pool, page, to.bits % PAGE_BYTES, window_page(window),
                  from.bits % PAGE_BYTES, (uint32_t)size))
      exec->at->has_met_origin = true;
    return true;
  }
  const struct object *source = concrete_object(exec, from, size, ACCESS_READ);
  const struct object *target = source ? concrete_object(exec, to, size, ACCESS_WRITE) : NULL;
  if (!target)
    return false;
  struct object *owned = own_object(exec, target);
  source = source == target ? owned : source;
  object_move(&exec->pager, owned, to.bits - owned->address, source, from.bits - source->address,
              size);
  return true;
}

bool fill_concretely(struct exec *exec, struct value to, uint8_t byte, uint64_t size) {
  if (!memory_is_unobserved(exec))
    return false;
  const struct window *window = window_for(exec, to, size, ACCESS_WRITE);
  const struct object *object = window ? NULL : concrete_object(exec, to, size, ACCESS_WRITE);
  if (object) {
    object_fill(&exec->pager, own_object(exec, object), to.bits - object->address, size,
                value_word(byte));
  } else if (window) {
    memset(window->bytes + to.bits % PAGE_BYTES, byte, size);
    memset(window->states + to.bits % PAGE_BYTES, 0, size);
  }
  return window || object || !size;
}

uint8_t concrete_states(struct exec *exec, struct value pointer, uint64_t size) {
  if (!memory_is_unobserved(exec))
    return BYTE_TERM;
  const struct window *window = window_for(exec, pointer, size, ACCESS_READ);
  if (window)
    return page_any_state(window_page(window), pointer.bits % PAGE_BYTES, (uint32_t)size);
  const struct object *object = concrete_object(exec, pointer, size, ACCESS_READ);
  return object ? object_states(&exec->pager, object, pointer.bits - object->address, size)
         : size ? BYTE_TERM
                : 0;
}

// The bytes from the pointer on that lie in its page and may be read, at most `limit`.
struct span {
  const struct page *page;
  uint32_t offset, count;
};

ALWAYS_INLINE struct span span_at(struct exec *exec, struct value pointer, uint64_t limit) {
  const struct window *window = limit ? window_for(exec, pointer, 1, ACCESS_READ) : NULL;
  if (!window)
    return (struct span){0};
  uint32_t offset = pointer.bits % PAGE_BYTES;
  limit = min_u64(limit,
                  subobjects_room(&exec->subobjects, pointer.tag, window_offset(window, offset)));
  return (struct span){window_page(window), offset,
                       (uint32_t)min_u64(limit, window->read_limit - offset)};
}

uint64_t skip_concretely(struct exec *exec, struct value text, uint8_t stop, uint64_t limit) {
  uint64_t done = 0;
  for (bool goes_on = memory_is_unobserved(exec); goes_on;) {
    struct span span = span_at(exec, value_pointer(text.bits + done, text.tag), limit - done);
    uint32_t count = span.count ? page_skip(span.page, span.offset, span.count, stop) : 0;
    done += count;
    goes_on = count && count == span.count;
  }
  return done;
}

int compare_concretely(struct exec *exec, struct value a, struct value b, uint64_t limit,
                       bool are_texts) {
  if (are_texts ? !memory_is_unobserved(exec)
                : concrete_states(exec, a, limit) | concrete_states(exec, b, limit))
    return UNDECIDED;
  for (uint32_t count; limit; limit -= count, a.bits += count, b.bits += count) {
    struct span left = span_at(exec, a, limit), right = span_at(exec, b, left.count);
    if (!(count = right.count))
      return UNDECIDED;
    const uint8_t *x = left.page->bytes + left.offset, *y = right.page->bytes + right.offset;
    const uint8_t *x_states = x + left.page->size, *y_states = y + right.page->size;
    uint32_t i = 0;
    while (count - i >= 8 && word_from(x + i, 8) == word_from(y + i, 8) &&
           !(are_texts && (zero_bytes(word_from(x + i, 8)) | word_from(x_states + i, 8) |
                           word_from(y_states + i, 8))))
      i += 8;
    for (; i < count; i++)
      if (x_states[i] | y_states[i] || x[i] != y[i] || (are_texts && !x[i]))
        return x_states[i] | y_states[i] ? UNDECIDED : x[i] - y[i];
  }
  return 0;
}
