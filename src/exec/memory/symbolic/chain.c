#include "exec/memory/symbolic/chain.h"

#include "exec/memory/object.h"
#include "exec/values.h"

#include <string.h>

enum { SHORT_CHAIN = 16 };

struct write *chain_link(struct write *older, const struct position *at, struct value value) {
  struct write *write = xcalloc(1, sizeof *write);
  *write = (struct write){1, 1, older, *at, value, .reach = {at->places.first, position_end(at)}};
  if (older) {
    write->length += older->length;
    write->reach.start = min_u64(write->reach.start, older->reach.start);
    write->reach.end = max_u64(write->reach.end, older->reach.end);
  }
  return write;
}

void chain_release(struct write *chain) {
  while (chain && !--chain->references) {
    struct write *older = chain->older;
    VECTOR_FREE(chain->stored_since);
    free(chain);
    chain = older;
  }
}

void chain_mark(struct terms *terms, struct map *seen, const struct write *chain) {
  for (; chain && (!seen || first_visit(seen, chain, chain->references)); chain = chain->older) {
    term_mark(terms, chain->at.offset);
    if (value_is_term(chain->value)) {
      term_mark(terms, chain->value.term);
      term_mark(terms, chain->value.shadow);
    }
  }
}

static bool links_are_same(const struct write *a, const struct write *b) {
  size_t ranges = a->stored_since.count;
  return a->at.offset == b->at.offset && a->at.size == b->at.size &&
         a->at.places.first == b->at.places.first && a->at.places.count == b->at.places.count &&
         a->at.places.shift == b->at.places.shift && a->value.bits == b->value.bits &&
         a->value.tag == b->value.tag && ranges == b->stored_since.count &&
         (!ranges ||
          !memcmp(a->stored_since.at, b->stored_since.at, ranges * sizeof(struct byte_range)));
}

bool chains_are_same(const struct write *a, const struct write *b) {
  for (; a != b; a = a->older, b = b->older)
    if (!a || !b || !links_are_same(a, b))
      return false;
  return true;
}

// The first of the ranges stored since the write that ends after the offset.
static size_t range_after(const struct write *write, uint64_t offset) {
  size_t low = 0;
  for (size_t high = write->stored_since.count; low < high;) {
    size_t middle = (low + high) / 2;
    if (write->stored_since.at[middle].end > offset)
      high = middle;
    else
      low = middle + 1;
  }
  return low;
}

// Whether some of the bytes show this write or an older one.
static bool shows(const struct write *write, uint64_t start, uint64_t end) {
  start = max_u64(start, write->reach.start);
  end = min_u64(end, write->reach.end);
  size_t index = range_after(write, start);
  const struct byte_range *ranges = write->stored_since.at;
  return start < end && (!ranges || index == write->stored_since.count ||
                         ranges[index].start > start || ranges[index].end < end);
}

static bool may_land_in(const struct position *at, uint64_t start, uint64_t end) {
  return at->places.first < end && start < position_end(at);
}

bool chain_reaches(const struct write *chain, uint64_t offset, uint64_t count) {
  for (; chain && shows(chain, offset, offset + count); chain = chain->older)
    if (may_land_in(&chain->at, offset, offset + count))
      return true;
  return false;
}

// `whole` with `length` of its bytes, from `first` on, replaced by those of `part` from `from` on.
static term_t splice(struct terms *terms, term_t whole, uint32_t first, term_t part, uint32_t from,
                     uint32_t length) {
  unsigned end = 8 * (first + length), width = term_width(terms, whole);
  term_t result = term_extract(terms, part, 8 * from, 8 * length);
  if (first)
    result = term_concat(terms, result, term_extract(terms, whole, 0, 8 * first));
  return end < width ? term_concat(terms, term_extract(terms, whole, end, width - end), result)
                     : result;
}

// Replaces the bytes of `old` that `new` overlaps when it starts `distance` bytes further on.
static struct value overlay(struct terms *terms, struct value old, uint32_t size, struct value new,
                            uint32_t new_size, int64_t distance) {
  if (!distance && size == new_size)
    return new;
  uint32_t first = distance > 0 ? (uint32_t)distance : 0, from = (uint32_t)(first - distance);
  uint32_t length = (uint32_t)min_u64(size - first, new_size - from);
  return value_from(terms,
                    splice(terms, value_term(terms, old, 8 * size), first,
                           value_term(terms, new, 8 * new_size), from, length),
                    splice(terms, value_unset_bits(terms, old, 8 * size), first,
                           value_unset_bits(terms, new, 8 * new_size), from, length),
                    ORIGIN_NONE);
}

// The low bits that are the same in all the places.
static uint64_t fixed_bits(const struct places *places) {
  return places->count == 1 ? UINT64_MAX : (UINT64_C(1) << places->shift) - 1;
}

// An offset as factor * index + rest, for the elements of an array of structs.
struct element {
  term_t index;
  uint64_t factor, rest;
};

static struct element element_of(struct terms *terms, term_t offset) {
  struct element element = {offset, 1, 0};
  for (const struct term_node *node = term_node(terms, offset);
       (node->op == TERM_ADD || node->op == TERM_MUL) && term_is_constant(terms, node->operands[1]);
       node = term_node(terms, element.index)) {
    uint64_t constant = term_constant_value(terms, node->operands[1]);
    if (node->op == TERM_ADD)
      element.rest += element.factor * constant;
    else
      element.factor *= constant;
    element.index = node->operands[0];
  }
  return element;
}

// Whether the factor is so small that, for any two indexes, neither product wraps.
static bool is_exact(struct terms *terms, struct element element) {
  const struct term_node *node = term_node(terms, element.index);
  unsigned half = node->width / 2;
  bool is_short = node->op == TERM_SEXT ? term_width(terms, node->operands[0]) <= half
                                        : !(node->bounds.high >> half);
  return is_short && element.factor && !(element.factor >> (half - 3));
}

// Two members of one array are at the same offset only if their indexes are equal. That spares the
// solver from comparing products, and tells different members apart at once.
static term_t offsets_are_equal(struct terms *terms, term_t a, term_t b) {
  struct element first = element_of(terms, a), second = element_of(terms, b);
  unsigned width = term_width(terms, a);
  int64_t gap = word_signed(first.rest - second.rest, width), most = INT64_C(1) << (width - 3);
  if (first.factor != second.factor || gap <= -most || gap >= most ||
      term_is_constant(terms, first.index) || term_is_constant(terms, second.index) ||
      (first.factor != 1 && !(is_exact(terms, first) && is_exact(terms, second))))
    return term_binary(terms, TERM_EQ, a, b);
  if (gap % (int64_t)first.factor)
    return TERM_FALSE;
  uint64_t steps = (uint64_t)(gap / (int64_t)first.factor);
  // One difference serves all the pairs of bytes of two ranges.
  return term_with(terms, TERM_EQ, term_binary(terms, TERM_SUB, second.index, first.index), steps);
}

// Whether an access may have bytes on both sides of the boundary.
static bool may_straddle(const struct position *at, uint64_t boundary) {
  if (boundary <= at->places.first || boundary >= position_end(at))
    return false;
  uint64_t index = (boundary - 1 - at->places.first) >> at->places.shift;
  return place_at(&at->places, min_u64(index, at->places.count - 1)) + at->size > boundary;
}

// Whether the position has been stored to since the write; TERM_NONE if only part of it may be.
static term_t is_stored_since(struct terms *terms, const struct write *write,
                              const struct position *at) {
  term_t any = TERM_FALSE;
  for (size_t i = range_after(write, at->places.first); i < write->stored_since.count; i++) {
    struct byte_range range = write->stored_since.at[i];
    if (range.start >= position_end(at))
      break;
    if (may_straddle(at, range.start) || may_straddle(at, range.end))
      return TERM_NONE;
    uint64_t end = min_u64(range.end, position_end(at));
    if (end - range.start >= at->size)
      any = term_or(terms, any, term_within(terms, at->offset, range.start, end - at->size));
  }
  return any;
}

// Returns whether the condition is sure to hold.
static bool add_meeting(struct pager *pager, const struct resolver *resolver,
                        struct meeting meeting) {
  if (resolver && meeting.condition != TERM_FALSE && meeting.condition != TERM_TRUE)
    meeting.condition = resolver->resolve(resolver->context, meeting.condition);
  if (meeting.condition != TERM_FALSE)
    VECTOR_PUSH(pager->meetings, meeting);
  return meeting.condition == TERM_TRUE;
}

// Returns whether the write is sure to give all the bytes.
static bool meet_write(struct pager *pager, const struct write *write, const struct position *at,
                       const struct resolver *resolver) {
  struct terms *terms = pager->terms;
  const struct position *to = &write->at;
  uint64_t fixed = fixed_bits(&at->places) & fixed_bits(&to->places);
  for (int32_t distance = 1 - (int32_t)to->size; distance < (int32_t)at->size; distance++) {
    if ((at->places.first + (uint64_t)distance - to->places.first) & fixed)
      continue;
    term_t lands = offsets_are_equal(terms, to->offset,
                                     term_with(terms, TERM_ADD, at->offset, (uint64_t)distance));
    if (add_meeting(pager, resolver, (struct meeting){write, lands, distance, false}))
      return distance <= 0 && (int32_t)to->size + distance >= (int32_t)at->size;
  }
  return false;
}

// Lists the meetings, newest first. False if the bytes must be read one by one.
static bool list_meetings(struct pager *pager, const struct write *chain, const struct position *at,
                          const struct resolver *resolver) {
  uint64_t start = at->places.first, end = position_end(at);
  pager->meetings.count = 0;
  for (; chain && shows(chain, start, end); chain = chain->older) {
    term_t is_stored = is_stored_since(pager->terms, chain, at);
    if (!is_stored)
      return false;
    if (add_meeting(pager, resolver, (struct meeting){chain, is_stored, 0, true}) ||
        (may_land_in(&chain->at, start, end) && meet_write(pager, chain, at, resolver)))
      break;
  }
  return true;
}

static struct value apply_meetings(struct pager *pager, uint32_t size, struct value stored) {
  struct value now = stored, before = stored;
  for (const struct write *write = NULL; pager->meetings.count;) {
    struct meeting meeting = VECTOR_POP(pager->meetings);
    if (meeting.write != write) // at most one of a write's distances is the true one
      before = now;
    write = meeting.write;
    struct value met = meeting.is_stored ? stored
                                         : overlay(pager->terms, before, size, write->value,
                                                   write->at.size, meeting.distance);
    now = value_choose(pager->terms, meeting.condition, met, now, 8 * size);
  }
  return now;
}

struct value chain_read(struct pager *pager, const struct write *chain, const struct position *at,
                        struct value stored, const struct resolver *resolver) {
  struct terms *terms = pager->terms;
  uint64_t origin = value_origin(stored);
  if (origin > ORIGIN_MIXED)
    return stored;
  stored.tag &= TAG_TERM;
  struct value value = stored;
  if (list_meetings(pager, chain, at, resolver))
    value = apply_meetings(pager, at->size, stored);
  else
    for (uint32_t i = 0; i < at->size; i++) {
      struct position one = {term_with(terms, TERM_ADD, at->offset, i), 1, at->places};
      one.places.first += i;
      struct value byte = overlay(terms, value_word(0), 1, stored, at->size, -(int64_t)i);
      list_meetings(pager, chain, &one, resolver);
      value = overlay(terms, value, at->size, apply_meetings(pager, 1, byte), 1, i);
    }
  value.tag |= origin;
  return value;
}

void chain_write(struct pager *pager, struct object *object, const struct position *at,
                 struct value value) {
  object_close_windows(pager, object);
  struct write *last = object->writes;
  if (last && last->at.offset == at->offset && last->at.size == at->size &&
      !last->stored_since.count) {
    object->writes = chain_share(last->older);
    chain_release(last);
  }
  if (value.tag & TAG_POISON) // as in a page
    value = value_from(pager->terms, value.term, TERM_NONE, ORIGIN_NONE);
  last = object->writes = chain_link(object->writes, at, value);
  // From here on, a read of the chain would cost more than a table of all the places.
  uint64_t bytes = last->reach.end - last->reach.start;
  if (last->length > SHORT_CHAIN + 2 * bytes / at->size)
    chain_settle(pager, object, last->reach.start, bytes);
}

static void add_range(struct write *write, struct byte_range range) {
  size_t first = range.start ? range_after(write, range.start - 1) : 0, end = first;
  size_t count = write->stored_since.count;
  for (; end < count && write->stored_since.at[end].start <= range.end; end++) {
    range.start = min_u64(range.start, write->stored_since.at[end].start);
    range.end = max_u64(range.end, write->stored_since.at[end].end);
  }
  VECTOR_RESERVE(write->stored_since, count + 1);
  struct byte_range *ranges = write->stored_since.at;
  memmove(ranges + first + 1, ranges + end, (count - end) * sizeof *ranges);
  ranges[first] = range;
  write->stored_since.count = count + 1 - (end - first);
}

void chain_note_store(struct write **chain, uint64_t offset, uint64_t count) {
  struct write *write = *chain;
  if (!chain_reaches(write, offset, count))
    return;
  if (write->references > 1) {
    *chain = chain_link(chain_share(write->older), &write->at, write->value);
    VECTOR_EACH (range, write->stored_since)
      VECTOR_PUSH((*chain)->stored_since, *range);
    write->references--;
    write = *chain;
  }
  add_range(write, (struct byte_range){offset, offset + count});
  if (!shows(write, write->reach.start, write->reach.end)) {
    chain_release(write);
    *chain = NULL;
  }
}

// The same write in a copy, with the places that would lie before the copy's object left out.
static struct position moved(struct terms *terms, struct position at, uint64_t from, uint64_t to) {
  uint64_t lost = from > to + at.places.first ? from - to - at.places.first : 0;
  uint64_t skipped = (lost + (UINT64_C(1) << at.places.shift) - 1) >> at.places.shift;
  at.places.first = place_at(&at.places, skipped) + to - from;
  at.places.count -= min_u64(skipped, at.places.count);
  at.offset = term_with(terms, TERM_ADD, at.offset, to - from);
  return at;
}

struct write *chain_move(struct pager *pager, const struct write *chain, uint64_t from, uint64_t to,
                         uint64_t count) {
  struct write *copy = NULL;
  VECTOR(const struct write *) links = {0};
  for (; chain && shows(chain, from, from + count); chain = chain->older)
    VECTOR_PUSH(links, chain);
  while (links.count) {
    const struct write *write = VECTOR_POP(links);
    struct position at = moved(pager->terms, write->at, from, to);
    if (at.places.count && may_land_in(&at, to, to + count))
      copy = chain_link(copy, &at, write->value);
    VECTOR_EACH (range, write->stored_since)
      if (range->end > from && range->start < from + count) {
        uint64_t start = max_u64(range->start, from), end = min_u64(range->end, from + count);
        chain_note_store(&copy, start + to - from, end - start);
      }
  }
  VECTOR_FREE(links);
  chain_note_store(&copy, 0, to);
  chain_note_store(&copy, to + count, UINT64_MAX - to - count);
  return copy;
}

void chain_settle(struct pager *pager, const struct object *object, uint64_t offset,
                  uint64_t count) {
  if (!chain_reaches(object->writes, offset, count))
    return;
  struct object *changed = (struct object *)object;
  struct write *chain = object->writes;
  struct tracker tracker = pager_untrack(pager);
  changed->writes = NULL;
  uint64_t end = min_u64(min_u64(offset + count, chain->reach.end), object->size);
  for (uint64_t place = max_u64(offset, chain->reach.start), size; place < end; place += size) {
    // Values are kept whole where they line up with the newest write.
    size = chain->at.size;
    if ((place - chain->at.places.first) % size || place + size > end ||
        object_states(pager, object, place, size) & BYTE_MIXED)
      size = 1;
    struct position at = object_position(pager, place, (uint32_t)size);
    struct value stored = object_read(pager, object, place, at.size);
    struct value now = value_origin(stored) ? stored : chain_read(pager, chain, &at, stored, NULL);
    if (now.bits != stored.bits || now.tag != stored.tag)
      object_write(pager, changed, place, at.size, now);
  }
  changed->writes = chain;
  chain_note_store(&changed->writes, offset, count);
  pager->tracker = tracker;
}
