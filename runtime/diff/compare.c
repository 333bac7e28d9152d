// Compares what two versions of a function left in memory, by its types. An input object has one
// address in both. Any other object is compared with the one that the same pointers lead to.
#include "diff/diff.h"

// The bytes of an object, from some place to its end, as each version left them.
struct pair {
  const char *old, *new;
  size_t old_room, new_room;
};

static void compare_object(struct spot spot, struct pair pair, uint32_t number);

static size_t least(size_t a, size_t b) { return a < b ? a : b; }

static _Noreturn void fail_in_words(const struct spot *spot, const char *old, const char *new) {
  __tine_diff_fail_at(spot, old, new, VALUE_WORDS);
}

// Returns where the bytes of the old version's object lie.
static const char *locate_old(const char *pointer, struct extent *extent) {
  if (diff->comparing)
    return __tine_diff_locate_passed(pointer, extent);
  *extent = extent_of(pointer);
  return __tine_diff_old_bytes(extent->base);
}

static const char *describe(const char *pointer, enum version version, char *room) {
  static const char *const storages[] = {[STORAGE_NONE] = "an address of no object",
                                         [STORAGE_GONE] = "a dangling pointer",
                                         [STORAGE_STATIC] = "a pointer to static memory",
                                         [STORAGE_HEAP] = DIFF_NEW_BLOCK,
                                         [STORAGE_STACK] = "a pointer to a local variable"};
  if (__tine_content((const void *)&pointer, sizeof pointer) == CONTENT_FUNCTION)
    return "a pointer to one function";
  struct extent extent = extent_of(pointer);
  if (version == VERSION_OLD)
    locate_old(pointer, &extent);
  unsigned number = extent.storage == STORAGE_HEAP
                        ? input_number(extent.base)
                        : diff_variable_at(diff->tables, version, extent.base);
  if (!number)
    return pointer ? storages[extent.storage] : "NULL";
  __tine_diff_name_object(room, number, __tine_split(pointer - extent.base));
  return room;
}

static _Noreturn void fail_at_pointer(const struct spot *spot, const char *old, const char *new) {
  char rooms[VERSION_COUNT][DIFF_TEXT_ROOM];
  const char *first = describe(old, VERSION_OLD, rooms[VERSION_OLD]),
             *second = describe(new, VERSION_NEW, rooms[VERSION_NEW]);
  fail_in_words(spot, first, first == second ? "another" : second);
}

// Whether they have been followed before. Heap blocks must be shared in the same way.
static bool is_visited(const struct spot *spot, struct visit wanted, bool is_heap) {
  for (const struct visit *visit = diff->visits; visit; visit = visit->earlier) {
    bool old = visit->bases[VERSION_OLD] == wanted.bases[VERSION_OLD],
         new = visit->bases[VERSION_NEW] == wanted.bases[VERSION_NEW];
    if (is_heap &&
        (old != new || (old && visit->pointers[VERSION_OLD] - wanted.pointers[VERSION_OLD] !=
                                   visit->pointers[VERSION_NEW] - wanted.pointers[VERSION_NEW])))
      fail_in_words(spot, old ? "a pointer into a block that another leads to" : "its block's own",
                    old == new ? "one to another place in it"
                    : new      ? "a pointer into a block that another leads to"
                               : "its block's own");
    if (old && new && visit->pointers[VERSION_OLD] == wanted.pointers[VERSION_OLD] &&
        visit->pointers[VERSION_NEW] == wanted.pointers[VERSION_NEW] &&
        visit->shape == wanted.shape)
      return true;
  }
  wanted.earlier = diff->visits;
  diff->visits = __tine_map(sizeof wanted, DRIVER_ALIGNMENT);
  *diff->visits = wanted;
  return false;
}

static _Noreturn void fail_at_character(struct spot spot, struct pair pair, bool is_past_nul) {
  if (!is_past_nul)
    __tine_diff_fail_at(&spot, pair.old, pair.new, VALUE_TEXT);
  spot.field = diff->tables->fields + diff->tables->shapes[diff->tables->header->bytes].first_field;
  spot.element = spot.offset;
  __tine_diff_fail_at(&spot, pair.old + spot.offset, pair.new + spot.offset, VALUE_UNSIGNED);
}

// It goes on past a NUL among the first `count` bytes.
static void compare_string(struct spot spot, struct pair pair, uint64_t count) {
  spot.is_among_several = true;
  if (__tine_alike(pair.old, pair.new, least(pair.old_room, pair.new_room)) == pair.old_room)
    return;
  for (bool has_ended = false; spot.offset < pair.old_room; spot.offset++) {
    const char *old = pair.old + spot.offset;
    if (__tine_content(old, 1) == CONTENT_UNSET)
      return;
    if (spot.offset == pair.new_room && has_ended)
      return;
    if (spot.offset == pair.new_room ||
        __tine_differs(old, pair.new + spot.offset, VALUE_UNSIGNED, 0, 8))
      fail_at_character(spot, pair, has_ended);
    if (!has_ended && !*old)
      has_ended = true;
    if (has_ended && (spot.offset + 1 == pair.old_room || spot.offset + 1 >= count))
      return;
  }
}

static bool starts_at_variable(const struct spot *spot) {
  while (spot->pointer)
    spot = spot->pointer;
  return spot->object >= DIFF_FIRST_VARIABLE && spot->object < DIFF_FIRST_PASSED;
}

// Whether it holds one string and nothing more, as a name beside a number does.
static bool is_literal(struct pair pair) {
  for (size_t i = 0; i < pair.old_room; i++)
    if (__tine_content(pair.old + i, 1) != CONTENT_NUMBER || __tine_is_symbolic(pair.old[i]) ||
        !pair.old[i] != (i + 1 == pair.old_room))
      return false;
  return true;
}

// What a pointer that a stub is given leads to. Only the argument itself can have a count.
static void compare_passed(const struct spot *spot, struct pair pair, uint32_t shape,
                           bool is_inside, bool is_static) {
  const struct diff_argument *argument = &diff->comparing->argument;
  uint32_t counting = spot->pointer ? COUNT_NONE : argument->counting;
  if (counting == COUNT_OF_TEXT && !spot->field->is_text)
    counting = COUNT_NONE;
  if (counting == COUNT_EXACT && spot->field->is_text && is_static && !is_inside &&
      is_literal(pair))
    counting = COUNT_LEAST;
  size_t size = diff->tables->shapes[shape].size, room = size ? pair.old_room / size : 0;
  uint64_t count = counting == COUNT_NONE ? 0 : argument->count;
  if (counting == COUNT_EXACT && count <= room) {
    pair.old_room = size * __tine_split(count);
  } else if (spot->field->is_text) {
    compare_string((struct spot){.pointer = spot}, pair, count);
    return;
  } else if (is_inside && counting == COUNT_NONE && shape != diff->tables->header->bytes) {
    pair.old_room = least(pair.old_room, size);
  }
  compare_object((struct spot){.pointer = spot}, pair, shape);
}

static void follow(const struct spot *spot, const char *old, const char *new, uint32_t kind,
                   uint32_t shape) {
  struct extent was, is = extent_of(new);
  const char *old_bytes = locate_old(old, &was);
  if (was.storage == STORAGE_GONE)
    return;
  // A stub cannot tell where the memory that it is shown lies.
  bool are_shown = diff->comparing && was.storage >= STORAGE_STATIC && is.storage >= STORAGE_STATIC;
  if (was.storage != is.storage && !are_shown)
    fail_at_pointer(spot, old, new);
  bool has_input = input_number(was.base) || input_number(is.base);
  if (kind == VALUE_ADDRESS && was.storage == STORAGE_HEAP && !has_input)
    return; // such as a stream that each version has opened
  if (was.storage == STORAGE_NONE || kind == VALUE_ADDRESS || has_input) {
    if (old != new && !__tine_are_twins(old, new))
      fail_at_pointer(spot, old, new);
    if (!are_shown || kind == VALUE_ADDRESS)
      return;
  }
  unsigned old_variable = diff_variable_at(diff->tables, VERSION_OLD, was.base),
           new_variable = diff_variable_at(diff->tables, VERSION_NEW, is.base);
  if (old_variable && new_variable) {
    if (old_variable != new_variable || old - was.base != new - is.base)
      fail_at_pointer(spot, old, new);
    if (starts_at_variable(spot))
      return; // that one has its own turn
  }
  size_t old_offset = __tine_split(old - was.base), new_offset = __tine_split(new - is.base);
  struct visit visit = {.pointers = {was.base + old_offset, is.base + new_offset},
                        .bases = {was.base, is.base},
                        .shape = shape};
  if (is_visited(spot, visit, was.storage == STORAGE_HEAP && !are_shown) || old_offset >= was.size)
    return;
  struct pair pair = {old_bytes + old_offset, is.base + new_offset, was.size - old_offset,
                      is.size - least(new_offset, is.size)};
  if (are_shown) {
    compare_passed(spot, pair, shape, old_offset || new_offset, was.storage == STORAGE_STATIC);
    return;
  }
  if (kind == VALUE_STRING) {
    compare_string((struct spot){.pointer = spot}, pair, 0);
    return;
  }
  // It has picked one entry of a table.
  if (was.storage == STORAGE_STATIC && (old_offset || new_offset) &&
      shape != diff->tables->header->bytes)
    pair.old_room = least(pair.old_room, diff->tables->shapes[shape].size);
  compare_object((struct spot){.pointer = spot}, pair, shape);
}

static void compare_pointer(const struct spot *spot, struct pair pair, uint32_t kind,
                            uint32_t shape) {
  const char *old = pair.old + spot->offset, *new = pair.new + spot->offset;
  int content = __tine_content(old, sizeof(void *));
  // Input objects have turns of their own, except at a call of a stub.
  bool can_wait =
      content == CONTENT_PROMISE || (content == CONTENT_KEPT_PROMISE && !diff->comparing);
  if (content == CONTENT_UNSET ||
      (can_wait && __tine_alike(old, new, sizeof(void *)) == sizeof(void *)))
    return;
  if (__tine_content(new, sizeof(void *)) == CONTENT_UNSET)
    fail_in_words(spot, "set", "uninitialised");
  // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): an input that lives has a clone
  follow(spot, *(stored_pointer *)old, *(stored_pointer *)new, kind, shape);
}

// What the container whose first word is there holds. Where that lies does not matter.
static size_t bytes_held(const char *place, uint32_t kind) {
  const char *const *words = (const char *const *)place;
  return __tine_split(kind == VALUE_CHARACTERS ? ((const size_t *)place)[1]
                                               : (size_t)(words[1] - words[0]));
}

static void compare_container(const struct spot *spot, const char *old, const char *new) {
  const struct diff_field *field = spot->field;
  if (field->kind == VALUE_ITEM_BYTES) {
    size_t size = diff->tables->shapes[field[1].target].size;
    uint64_t counts[] = {bytes_held(old - sizeof(void *), VALUE_ITEMS) / size,
                         bytes_held(new - sizeof(void *), VALUE_ITEMS) / size};
    if (counts[0] != counts[1])
      __tine_diff_fail_at(spot, (char *)counts, (char *)(counts + 1), VALUE_UNSIGNED);
    return;
  }
  size_t bytes = bytes_held(old, field->kind);
  struct extent extent;
  const char *first = *(stored_pointer *)old, *kept = bytes ? locate_old(first, &extent) : NULL;
  if (bytes)
    compare_object((struct spot){.pointer = spot, .is_among_several = true},
                   (struct pair){kept + __tine_split(first - extent.base), *(stored_pointer *)new,
                                 bytes, bytes},
                   field->target);
}

// Bytes, and integers as wide as a pointer.
static bool may_hold_pointers(const struct diff_field *field) {
  return field->kind == VALUE_BYTES ||
         (field->kind <= VALUE_UNSIGNED && field->bits.width == 8 * field->bits.size &&
          (field->bits.size == 1 || field->bits.size == sizeof(void *)));
}

// Whether the old version has a pointer at the spot, among bytes that go on to `end`.
static bool holds_pointer(const struct spot *spot, struct pair pair, size_t end) {
  // A function's address looks like any number.
  int first = spot->field->kind == VALUE_BYTES ? CONTENT_FUNCTION : CONTENT_POINTER;
  return spot->offset + sizeof(void *) <= least(end, pair.new_room) &&
         __tine_content(pair.old + spot->offset, sizeof(void *)) >= first;
}

// Compares one value of a field, and returns how many bytes it has.
static uint32_t compare_value(const struct spot *spot, struct pair pair, size_t end) {
  const struct diff_field *field = spot->field;
  const char *old = pair.old + spot->offset, *new = pair.new + spot->offset;
  if (spot->offset + field->bits.size > pair.new_room) {
    if (__tine_content(old, least(field->bits.size, sizeof(void *))) != CONTENT_UNSET)
      fail_in_words(spot, "set", "past the end of its object");
  } else if (field->kind >= VALUE_CHARACTERS) {
    compare_container(spot, old, new);
  } else if (field->kind >= VALUE_POINTER) {
    compare_pointer(spot, pair, field->kind, field->target);
  } else if (may_hold_pointers(field) && holds_pointer(spot, pair, end)) {
    struct diff_field word = {VALUE_POINTER, {.size = sizeof(void *)}, .name = field->name};
    struct spot pointer = *spot;
    pointer.field = &word;
    compare_pointer(&pointer, pair, VALUE_POINTER, diff->tables->header->bytes);
    return sizeof(void *);
  } else if (__tine_differs(old, new, field->kind, field->bits.shift, field->bits.width)) {
    __tine_diff_fail_at(spot, old, new, field->kind);
  }
  return field->bits.size;
}

// Compares the values of a field that lie in a row from the spot to `end`, and counts them in
// `*index`, which is part of the spot.
static void compare_row(struct spot *spot, uint32_t *index, struct pair pair, size_t end) {
  uint32_t size = spot->field->bits.size, start = spot->offset;
  end = least(end, pair.old_room);
  size_t common = least(end, pair.new_room);
  while (size && spot->offset + size <= end) {
    if (spot->field->kind < VALUE_POINTER && spot->offset < common) {
      size_t alike =
          __tine_alike(pair.old + spot->offset, pair.new + spot->offset, common - spot->offset);
      // Two functions' addresses may start with the same bytes.
      if (spot->offset + alike < end && spot->field->kind == VALUE_BYTES)
        alike -= least(alike, sizeof(void *) - 1);
      spot->offset += alike - alike % size;
    }
    *index = (spot->offset - start) / size;
    if (spot->offset + size <= end)
      spot->offset += compare_value(spot, pair, end);
  }
}

// Compares the element that lies at `start`.
static void compare_fields(struct spot *spot, struct pair pair, const struct diff_shape *shape,
                           uint32_t start) {
  const struct diff_field *fields = diff->tables->fields + shape->first_field;
  for (spot->field = fields; spot->field < fields + shape->field_count; spot->field++) {
    uint32_t count = spot->field->count ? spot->field->count : 1;
    spot->offset = start + spot->field->bits.offset;
    compare_row(spot, &spot->item, pair, spot->offset + (size_t)count * spot->field->bits.size);
  }
}

static void compare_object(struct spot spot, struct pair pair, uint32_t number) {
  const struct diff_tables *tables = diff->tables;
  const struct diff_shape *shape = &tables->shapes[number];
  const struct diff_field *fields = tables->fields + shape->first_field;
  spot.is_among_several |= !shape->is_flexible && pair.old_room >= 2 * (size_t)shape->size;
  if (shape->field_count == 1 && fields->bits.size == shape->size && !shape->is_flexible) {
    spot.field = fields;
    compare_row(&spot, &spot.element, pair, pair.old_room);
    return;
  }
  for (uint32_t start = 0; shape->size && start < pair.old_room; start += shape->size) {
    if (start && shape->is_flexible) {
      spot.field = tables->fields + tables->shapes[tables->header->bytes].first_field;
      spot.offset = start;
      compare_row(&spot, &spot.item, pair, pair.old_room);
      return;
    }
    compare_fields(&spot, pair, shape, start);
    spot.element++;
  }
}

// The visits are wiped, since they would keep the new version's blocks from being leaks.
void __tine_diff_compare_argument(const char *old, const char *new) {
  uint32_t shape = diff->comparing->argument.shape;
  size_t size = diff->tables->shapes[shape].size;
  compare_object((struct spot){.object = DIFF_FIRST_PASSED + diff->passed_count},
                 (struct pair){old, new, size, size}, shape);
  while (diff->visits) {
    struct visit *visit = diff->visits;
    diff->visits = visit->earlier;
    *visit = (struct visit){0};
  }
}

static bool is_freed(const void *object) { return extent_of(object).storage == STORAGE_GONE; }

void __tine_diff_compare_memory(void) {
  static const char *const lives[] = {"not freed", "freed"};
  for (unsigned number = LINK_FIRST_OBJECT; number < __tine_on_demand.next_number; number++) {
    bool old = is_freed(diff->clones[number]), new = is_freed(__tine_input_addresses[number]);
    if (old != new && !(__tine_on_demand.objects[number].slot->flags & SLOT_OWNS))
      fail_in_words(&(struct spot){.object = number}, lives[old], lives[new]);
  }
  uint32_t shape = diff->tables->header->result;
  size_t size = diff->tables->shapes[shape].size;
  compare_object((struct spot){0},
                 (struct pair){__tine_diff_old_bytes(diff->result), diff->result, size, size},
                 shape);
  // Comparing two pointers may make more.
  for (unsigned number = LINK_FIRST_OBJECT; number < __tine_on_demand.next_number; number++) {
    const struct driver_slot *slot = __tine_on_demand.objects[number].slot;
    struct extent extent = extent_of(__tine_input_addresses[number]);
    if (extent.storage != STORAGE_GONE && !(slot->flags & SLOT_OWNS))
      compare_object((struct spot){.object = number, .is_among_several = slot->kind != SLOT_OBJECT},
                     (struct pair){diff->clones[number], extent.base, extent.size, extent.size},
                     slot->target);
  }
}

// Only the elements that some version has changed count. A version never sees the other's variable,
// so that still has, or has got back, its initial value.
static void compare_variable(unsigned index) {
  const struct diff_variable *variable = &diff->tables->variables[index];
  const struct diff_shape *shape = &diff->tables->shapes[variable->shape];
  const char *old = diff->tables->versions[VERSION_OLD].variables[index],
             *new = diff->tables->versions[VERSION_NEW].variables[index];
  const char *new_initial = __tine_diff_old_bytes(new);
  struct pair pair = {__tine_diff_old_bytes(old), new, variable->size, variable->size};
  struct spot spot = {.object = DIFF_FIRST_VARIABLE + index,
                      .is_among_several = variable->is_array};
  for (size_t at = 0; shape->size && at < variable->size;
       at = (size_t)++spot.element * shape->size) {
    size_t kept = __tine_alike(old + at, pair.old + at, variable->size - at);
    at += __tine_alike(new_initial + at, new + at, kept);
    if (at == variable->size)
      return;
    spot.element = at / shape->size;
    compare_fields(&spot, pair, shape, spot.element * shape->size);
  }
}

void __tine_diff_compare_variables(void) {
  for (unsigned i = 0; i < diff->tables->header->variable_count; i++)
    compare_variable(i);
}
