// Names the place where two versions differ, for a reader and for a native replay.
#include "diff/diff.h"

// It is cut short if it is too long.
struct text {
  char *at, *end;
};

static void add(struct text *text, const char *words) {
  while (*words && text->at < text->end)
    *text->at++ = *words++;
  *text->at = '\0';
}

static void add_number(struct text *text, size_t number) {
  if (number >= 10)
    add_number(text, number / 10);
  add(text, (char[]){(char)('0' + number % 10), '\0'});
}

static void add_index(struct text *text, uint32_t index) {
  add(text, "[");
  add_number(text, index);
  add(text, "]");
}

static void add_spot(struct text *text, const struct spot *spot);

// The pointer field that lies at an offset in an object of that shape, or null.
static const struct diff_field *field_at(uint32_t number, size_t offset) {
  const struct diff_shape *shape = &diff->tables->shapes[number];
  const struct diff_field *fields = diff->tables->fields + shape->first_field;
  for (uint32_t i = 0; i < shape->field_count; i++)
    if (fields[i].bits.offset == offset % shape->size)
      return &fields[i];
  return NULL;
}

static void add_input(struct text *text, unsigned number) {
  const char *place = __tine_on_demand.objects[number].place;
  if (diff->arguments && extent_of(place).base == diff->arguments) {
    uint32_t shape = diff->tables->driver->header->arguments;
    const struct diff_field *field = field_at(shape, place - diff->arguments);
    add(text, field ? diff->tables->names + field->name + 1 : "an argument");
    return;
  }
  unsigned holder = input_number(extent_of(place).base);
  if (!holder) {
    add(text, "(a stub's result)");
    return;
  }
  const struct driver_slot *slot = __tine_on_demand.objects[holder].slot;
  size_t offset = place - (char *)__tine_input_addresses[holder];
  add_spot(text, &(struct spot){.object = holder,
                                .is_among_several = slot->kind != SLOT_OBJECT,
                                .element = offset / diff->tables->shapes[slot->target].size,
                                .field = field_at(slot->target, offset)});
}

static const char *stub_name(const struct diff_argument *argument) {
  return diff->tables->names + diff->tables->stub_names[argument->stub];
}

static void add_object(struct text *text, unsigned number) {
  const struct diff_tables *tables = diff->tables;
  if (number >= DIFF_FIRST_PASSED) {
    add(text, "argument");
    add_number(text, diff->comparing->argument.position);
  } else if (number >= DIFF_FIRST_VARIABLE)
    add(text, tables->names + tables->variables[number - DIFF_FIRST_VARIABLE].name);
  else if (number)
    add_input(text, number);
  else
    add(text, "result");
}

static void add_spot(struct text *text, const struct spot *spot) {
  const char *path = spot->field ? diff->tables->names + spot->field->name : "";
  bool is_named = !spot->pointer && (!spot->object || spot->object >= DIFF_FIRST_VARIABLE);
  bool is_alone = !is_named && !spot->is_among_several;
  if (is_alone && *path != '.')
    add(text, *path || (spot->field && spot->field->count) ? "(*" : "*");
  if (spot->pointer)
    add_spot(text, spot->pointer);
  else
    add_object(text, spot->object);
  if (spot->is_among_several)
    add_index(text, spot->element);
  else if (is_alone && *path == '.')
    add(text, "->"), path++;
  else if (is_alone && (*path || (spot->field && spot->field->count)))
    add(text, ")");
  add(text, path);
  if (spot->field && spot->field->count)
    add_index(text, spot->item);
}

void __tine_diff_name_object(char room[DIFF_TEXT_ROOM], unsigned number, size_t offset) {
  struct text text = {room, room + DIFF_TEXT_ROOM - 1};
  add(&text, number < DIFF_FIRST_VARIABLE ? "the given " : "the address of ");
  add_object(&text, number);
  if (offset) {
    add(&text, " plus ");
    add_number(&text, offset);
    add(&text, offset == 1 ? " byte" : " bytes");
  }
}

static void record_route(const struct spot *spot, uint32_t kind) {
  struct diff_route route = {.kind = kind};
  if (spot->field)
    route.bits = spot->field->bits;
  route.bits.offset = kind == VALUE_TEXT ? 0 : spot->offset;
  if (kind == VALUE_WORDS && spot->field && spot->field->kind >= VALUE_POINTER)
    route.kind = VALUE_POINTER;
  if (spot->field && spot->field->kind == VALUE_ITEM_BYTES)
    route.kind = VALUE_ITEM_BYTES;
  const struct spot *root = spot;
  for (; root->pointer; root = root->pointer)
    route.hops++;
  route.object = root->object;
  size_t size = sizeof route + route.hops * sizeof(uint32_t);
  char *wanted = __tine_map(size, DRIVER_ALIGNMENT), *input = __tine_map(size, DRIVER_ALIGNMENT);
  __tine_copy(wanted, &route, sizeof route);
  for (uint32_t *hop = (uint32_t *)(wanted + size); (spot = spot->pointer);)
    *--hop = spot->offset;
  __tine_make_symbolic(input, size, DIFF_ROUTE);
  for (size_t i = 0; i < size; i++)
    __tine_assume(input[i] == wanted[i]);
}

void __tine_diff_fail(const char *what, const void *old, const void *new, uint32_t kind,
                      uint32_t shift, uint32_t width) {
  const struct diff_tables *tables = diff->tables;
  __tine_report_difference(old, new, kind, shift, width, what,
                           (const void *)tables->versions[VERSION_NEW].function,
                           (int)tables->header->is_real);
}

static const char *describe_call(const struct diff_argument *argument, bool in_full, char *room) {
  struct text text = {room, room + DIFF_TEXT_ROOM - 1};
  if (!argument)
    return "none";
  add(&text, "of ");
  add(&text, stub_name(argument));
  if (in_full && argument->position) {
    add(&text, " with an argument ");
    add_number(&text, argument->position);
  }
  return room;
}

void __tine_diff_fail_at_call(const struct diff_argument *old, const struct diff_argument *new) {
  char rooms[VERSION_COUNT][DIFF_TEXT_ROOM];
  bool is_same_stub = old && new && old->stub == new->stub;
  record_route(&(struct spot){.object = DIFF_FIRST_PASSED + diff->passed_count}, VALUE_CALL);
  __tine_diff_fail("the next call", describe_call(old, is_same_stub, rooms[VERSION_OLD]),
                   is_same_stub && old->position == new->position
                       ? "one of another type"
                       : describe_call(new, is_same_stub, rooms[VERSION_NEW]),
                   VALUE_WORDS, 0, 0);
}

void __tine_diff_fail_at(const struct spot *spot, const void *old, const void *new, uint32_t kind) {
  char what[DIFF_TEXT_ROOM];
  struct text text = {what, what + sizeof what - 1};
  const struct spot *named = kind == VALUE_TEXT ? spot->pointer : spot;
  if (!named->pointer && !named->object && !diff->tables->names[named->field->name])
    add(&text, "the ");
  if (diff->comparing) {
    add(&text, "in a call of ");
    add(&text, stub_name(&diff->comparing->argument));
    add(&text, ", ");
  }
  add_spot(&text, named);
  record_route(spot, kind);
  struct driver_bits bits = spot->field ? spot->field->bits : (struct driver_bits){0};
  __tine_diff_fail(what, old, new, kind, bits.shift, bits.width);
}
