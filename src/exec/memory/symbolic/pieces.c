#include "exec/memory/symbolic/pieces.h"

#include "exec/memory/symbolic/places.h"
#include "exec/memory/transfer.h"

enum { MOST_PIECES = 32, WORD_SHIFT = 3, FEW_OFFSETS = 8 };

static bool find_range(struct exec *exec, const struct access *access, uint64_t length,
                       enum access_kind kind, struct position *at) {
  if (!access->object || length > MOST_PIECES << WORD_SHIFT || access->object->is_guarded ||
      !is_unwatched(exec, access->object) ||
      (value_is_term(access->offset) &&
       !ALL_AGREE(exec, keeps_index, access->offset.term, access->object, kind)))
    return false;
  *at = find_position(exec, access, (uint32_t)length);
  // What follows depends on there being no pointer.
  touch_places(exec, access->object, at);
  return !object_has_origins(access->object, at->places.first, position_end(at) - at->places.first);
}

// Pieces no larger than the step between places never overlap in part.
static uint32_t piece_size(const struct position *at) {
  return 1U << (at->places.count == 1 ? WORD_SHIFT : min_u64(at->places.shift, WORD_SHIFT));
}

static bool is_worth_it(const struct position *to, const struct position *from, uint32_t size) {
  return to->size <= MOST_PIECES * size &&
         max_u64(to->places.count, from->places.count) > FEW_OFFSETS;
}

static struct position piece_of(struct exec *exec, struct position whole, uint32_t start,
                                uint32_t size) {
  whole.offset = term_with(exec->terms, TERM_ADD, whole.offset, start);
  whole.places.first += start;
  whole.size = (uint32_t)min_u64(size, whole.size - start);
  return whole;
}

bool pieces_copy(struct exec *exec, const struct access *to, const struct access *from,
                 uint64_t length) {
  struct position source, target;
  if (!find_range(exec, from, length, ACCESS_READ, &source) ||
      !find_range(exec, to, length, ACCESS_WRITE, &target))
    return false;
  uint32_t size = (uint32_t)min_u64(piece_size(&source), piece_size(&target));
  if (!is_worth_it(&target, &source, size))
    return false;
  // The ranges may overlap, and a load may fork, so all the loads come first.
  struct value values[MOST_PIECES];
  for (uint32_t start = 0; start < length; start += size)
    values[start / size] = load_checked(exec, from->object, piece_of(exec, source, start, size));
  struct object *owned = own_object(exec, to->object);
  for (uint32_t start = 0; start < length; start += size) {
    struct position piece = piece_of(exec, target, start, size);
    store_checked(exec, owned, &piece, values[start / size]);
  }
  return true;
}

bool pieces_fill(struct exec *exec, const struct access *to, struct value byte, uint64_t length) {
  struct terms *terms = exec->terms;
  struct position target;
  if (value_origin(byte) || !find_range(exec, to, length, ACCESS_WRITE, &target) ||
      !is_worth_it(&target, &target, piece_size(&target)))
    return false;
  struct object *owned = own_object(exec, to->object);
  term_t one = value_term(terms, byte, 8), one_unset = value_unset_bits(terms, byte, 8);
  for (uint32_t start = 0; start < length; start += piece_size(&target)) {
    struct position piece = piece_of(exec, target, start, piece_size(&target));
    term_t all = one, unset = one_unset;
    for (uint32_t i = 1; i < piece.size; i++) {
      all = term_concat(terms, one, all);
      unset = term_concat(terms, one_unset, unset);
    }
    store_checked(exec, owned, &piece, value_from(terms, all, unset, ORIGIN_NONE));
  }
  return true;
}
