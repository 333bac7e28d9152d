#include "exec/memory/symbolic/places.h"

#include "exec/branch.h"

enum {
  NEAR_PLACES = 256, // with more than this, the solver is asked whether fewer would do
  SMALL_TABLE = 512, // which the rewriter and the solver's first stages know best
  LONG_RUN = 8,      // places that cost a table as much as one comparison of the offset
};

static term_t among(struct exec *exec, term_t offset, const struct places *places) {
  return term_within(exec->terms, offset, places->first, place_at(places, places->count - 1));
}

// At most `count` places from `index` on.
static struct places part_of(const struct places *places, uint64_t index, uint64_t count) {
  return (struct places){place_at(places, index), min_u64(count, places->count - index),
                         places->shift};
}

struct position find_position(struct exec *exec, const struct access *access, uint32_t size) {
  if (!value_is_term(access->offset))
    return object_position(&exec->pager, access->offset.bits, size);
  term_t offset = access->offset.term;
  struct bounds bounds = solver_bounds(exec->solver, exec->state->path, offset);
  uint64_t model = path_evaluate(exec->solver, exec->state->path, offset);
  uint64_t last = min_u64(bounds.high, access->object->size - size);
  unsigned shift = (unsigned)__builtin_ctzll(~(bounds.zeros | bounds.ones) | UINT64_C(1) << 40);
  // The model's offset is one of the places, which settles where they start.
  uint64_t low = access->object->has_header ? min_u64(OBJECT_HEADER_BYTES, model) : 0;
  uint64_t index = (model - max_u64(bounds.low, low)) >> shift;
  struct places places = {model - (index << shift), index + ((last - model) >> shift) + 1, shift};
  if (places.count > 2 * NEAR_PLACES) {
    struct places near = part_of(&places, index - min_u64(index, NEAR_PLACES), 2 * NEAR_PLACES);
    if (!may_hold(exec, term_not(exec->terms, among(exec, offset, &near)), EFFORT_MODEST))
      places = near;
  }
  return (struct position){offset, size, places};
}

void limit_places(struct exec *exec, struct position *at) {
  if (at->places.count <= MAX_PLACES)
    return;
  uint64_t model = path_evaluate(exec->solver, exec->state->path, at->offset);
  uint64_t index = (model - at->places.first) >> at->places.shift;
  at->places = part_of(&at->places, index / MAX_PLACES * MAX_PLACES, MAX_PLACES);
  decide(exec, among(exec, at->offset, &at->places));
}

void touch_places(struct exec *exec, const struct object *object, const struct position *at) {
  const struct places *places = &at->places;
  bool is_constant = object->read_only && origin_site(object->origin);
  if (places->count > MAX_PLACES && !is_constant)
    TELL(exec, hidden_read);
  else if (places->shift < 6 || is_constant)
    pager_touch(&exec->pager, object, places->first, position_end(at) - places->first, TOUCH_READ);
  else
    for (uint64_t i = 0; i < places->count; i++)
      pager_touch(&exec->pager, object, place_at(places, i), at->size, TOUCH_READ);
}

// Where the pages from this one on stop being the same page.
static uint64_t end_of_repeats(const struct object *object, uint64_t index, uint64_t end) {
  const void *page = tree_get(&object->pages, index);
  if (!page)
    return min_u64(tree_next(&object->pages, index), (end >> PAGE_BITS) + 1) << PAGE_BITS;
  while (index << PAGE_BITS < end && tree_get(&object->pages, index) == page)
    index++;
  return index << PAGE_BITS;
}

bool contents_read(struct exec *exec, const struct object *object, const struct position *at,
                   struct contents *contents) {
  const struct places *places = &at->places;
  *contents = (struct contents){0};
  // Over repeats of one page the values repeat too, so a run that is as long as a page goes on to
  // their end.
  uint64_t period = max_u64(PAGE_BYTES >> places->shift, 1), repeats_end = 0, repeats_first = 0;
  for (uint64_t i = 0; i < places->count; i++) {
    uint64_t place = place_at(places, i);
    if (place >= repeats_end) {
      repeats_end = end_of_repeats(object, place >> PAGE_BITS, position_end(at));
      repeats_first = i;
    }
    struct value value = object_read_stored(&exec->pager, object, place, at->size);
    const struct run *last = contents->runs.count ? &VECTOR_LAST(contents->runs) : NULL;
    if (!last || last->value.bits != value.bits || last->value.tag != value.tag) {
      if (contents->runs.count == MAX_PLACES) {
        VECTOR_FREE(contents->runs);
        return false;
      }
      VECTOR_PUSH(contents->runs, (struct run){i, value});
      contents->states |=
          (value_is_term(value) ? BYTE_TERM : 0) | (value_origin(value) ? BYTE_MIXED : 0);
    } else if (i - max_u64(last->first, repeats_first) >= period &&
               place + at->size <= repeats_end) {
      i = (repeats_end - at->size - places->first) >> places->shift;
    }
  }
  return true;
}

// A search by halves among the runs from `low` up to `high`, whose entries are in `exec->entries`.
// NOLINTNEXTLINE(misc-no-recursion): each call has half as many runs
static term_t select_run(struct exec *exec, const struct run *runs, const struct position *at,
                         size_t low, size_t high) {
  struct terms *terms = exec->terms;
  const term_t *entries = exec->entries.at;
  if (high - low == 1)
    return entries[low];
  if (high - low == 3 && entries[low] == entries[low + 2])
    return term_ite(terms,
                    term_within(terms, at->offset, place_at(&at->places, runs[low + 1].first),
                                place_at(&at->places, runs[low + 2].first - 1)),
                    entries[low + 1], entries[low]);
  size_t middle = (low + high) / 2;
  term_t below = select_run(exec, runs, at, low, middle);
  term_t above = select_run(exec, runs, at, middle, high);
  return term_ite(terms,
                  term_with(terms, TERM_ULT, at->offset, place_at(&at->places, runs[middle].first)),
                  below, above);
}

static term_t entry_of(struct terms *terms, struct value value, unsigned width, enum column column,
                       struct value sample) {
  if (column == COLUMN_TERM)
    return value_term(terms, value, width);
  if (column == COLUMN_UNSET)
    return value_unset_bits(terms, value, width);
  bool is_same = column == COLUMN_SAME_ORIGIN
                     ? value_origin(value) == value_origin(sample)
                     : value.tag == sample.tag && value.bits == sample.bits;
  return is_same ? TERM_TRUE : TERM_FALSE;
}

term_t contents_select(struct exec *exec, const struct contents *contents,
                       const struct position *at, enum column column, struct value sample) {
  struct terms *terms = exec->terms;
  const struct run *runs = contents->runs.at;
  size_t count = contents->runs.count;
  uint64_t places = at->places.count;
  bool is_table = count > 1 && (places <= SMALL_TABLE || places <= LONG_RUN * count);
  VECTOR_RESERVE(exec->entries, is_table ? places : count);
  for (size_t i = 0; i < count; i++) {
    term_t entry = entry_of(terms, runs[i].value, 8 * at->size, column, sample);
    uint64_t end = !is_table ? i + 1 : i + 1 < count ? runs[i + 1].first : places;
    for (uint64_t index = is_table ? runs[i].first : i; index < end; index++)
      exec->entries.at[index] = entry;
  }
  if (!is_table)
    return select_run(exec, runs, at, 0, count);
  term_t index = term_with(terms, TERM_SUB, at->offset, at->places.first);
  index = term_extract(terms, index, at->places.shift, 64 - (unsigned)__builtin_clzll(places - 1));
  return term_table(terms, exec->entries.at, (uint32_t)places, index);
}
