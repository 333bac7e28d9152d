// The generated driver, as the engine runs it. An object's bytes are an input, and each pointer in
// it is a promise: the path chooses what that leads to when the program first uses it.
//
// Every choice is a split on the link's own bytes, so a test holds it, and given inputs repeat it.
#include "driver/on_demand.h"
#include "driver/promises.h"
#include "engine.h"

enum {
  LONG_PREFIX = 4,      // elements of a long string or array that are inputs
  CYCLIC_STEPS = 50000, // a traversal of a cycle may never end
};

struct promised_pointer {
  struct promise promise;
  const struct driver_tables *tables;
  const struct driver_slot *slot;
  const char *place;
  uint32_t depth; // how many linked objects lead to it
  uint8_t number;
  uint16_t count;
  uint64_t length; // as it was before the program could change it
};

void *__tine_input_addresses[LINK_LIMIT];
struct on_demand_driver __tine_on_demand = {.next_number = LINK_FIRST_OBJECT};
static struct on_demand_driver *const driver = &__tine_on_demand;

static promise_keeper keep;

static bool is_listed(const struct driver_tables *tables, const struct driver_slot *slot,
                      uint64_t value) {
  bool listed = false;
  for (uint32_t i = 0; i < slot->value_count; i++)
    listed |= value == tables->values[slot->first_value + i];
  return listed;
}

static bool is_length(const struct driver_tables *tables, const struct driver_slot *slot,
                      uint64_t value) {
  return (value <= tables->header->max_elements) | is_listed(tables, slot, value);
}

static void constrain(const struct driver_tables *tables, const struct driver_slot *slot,
                      const char *holder) {
  uint64_t value = driver_read(holder, slot->bits);
  if (slot->kind == SLOT_MASK)
    __tine_assume(!(value & ~tables->values[slot->first_value]));
  else if (slot->kind == SLOT_ENUM)
    __tine_assume(is_listed(tables, slot, value));
  else if (slot->kind == SLOT_LENGTH)
    __tine_assume(is_length(tables, slot, value));
  else
    __tine_assume(value <= driver_read(holder, slot->length));
}

static void *choose_object(const struct promised_pointer *promised, const void *compared);

// A string or a vector has more words than its link that depend on the choice, so it is made at
// once.
static void make_promise(const struct driver_tables *tables, const struct driver_slot *slot,
                         char *holder, uint32_t depth) {
  typedef void *__attribute__((may_alias, aligned(1))) pointer;
  typedef struct driver_link __attribute__((may_alias, aligned(1))) link;
  char *place = holder + slot->bits.offset;
  struct promised_pointer *promised = __tine_map(sizeof *promised, DRIVER_ALIGNMENT);
  promised->tables = tables;
  promised->slot = slot;
  promised->place = place;
  promised->depth = depth;
  if (slot->kind == SLOT_UNION_WORD) {
    promised->promise.value = *(pointer *)place;
  } else {
    promised->number = ((link *)place)->number;
    promised->count = ((link *)place)->count;
    promised->length = driver_read(holder, slot->length);
    promised->promise.value = slot_is_null(slot, LINK_UNUSED) ? NULL : promised;
  }
  if (slot->flags & SLOT_OWNS) {
    char *elements = choose_object(promised, NULL);
    slot_fill_owner(slot, holder, elements, __tine_split(promised->length),
                    tables->shapes[slot->target].size);
    return;
  }
  __tine_prefer(slot->kind == SLOT_UNION_WORD || promised->number == LINK_UNUSED);
  *(pointer *)place = __tine_promise(&promised->promise, keep);
}

// Gives its meaning to an object whose bytes have just become an input.
static void shape_object(const struct driver_tables *tables, uint32_t number, char *object,
                         uint32_t depth) {
  const struct driver_shape *shape = &tables->shapes[number];
  if (shape->is_too_large)
    __tine_unsupported("an input whose type has too many parts");
  for (uint32_t i = 0; i < shape->slot_count; i++) {
    const struct driver_slot *slot = &tables->slots[shape->first_slot + i];
    if (slot->kind >= SLOT_UNION_WORD) {
      make_promise(tables, slot, object, depth + shape->is_linked);
    } else if (slot->kind == SLOT_TEXT) {
      char *last = object + slot->bits.offset + slot->count - 1;
      __tine_assume(!*last);
      *last = '\0';
    } else {
      for (uint32_t item = 0; item < slot->count; item++)
        constrain(tables, slot, object + item * slot->bits.size);
    }
  }
}

static uint32_t choose_count(const struct promised_pointer *promised) {
  const struct driver_slot *slot = promised->slot;
  uint32_t count;
  if (slot_is_string(slot)) {
    __tine_assume(slot->kind == SLOT_BUFFER ? promised->count <= DRIVER_BUFFER_LENGTH
                                            : is_length(promised->tables, slot, promised->count));
    return __tine_split(promised->count);
  }
  if (slot->kind == SLOT_ARRAY)
    count = __tine_split(promised->length);
  else
    count = slot_least_count(slot, NULL);
  __tine_assume(promised->count == count);
  return count;
}

static void shape_string(char *text, uint32_t inputs, uint32_t length) {
  for (uint32_t i = 0; i < inputs; i++) {
    __tine_prefer((text[i] >= ' ') & (text[i] <= '~'));
    __tine_prefer((text[i] >= 'a') & (text[i] <= 'z'));
    __tine_assume(text[i] != '\0');
  }
  __tine_fill(text + inputs, DRIVER_FILLER, length - inputs);
}

static void *make_object(const struct promised_pointer *promised) {
  const struct driver_tables *tables = promised->tables;
  const struct driver_slot *slot = promised->slot;
  uint32_t count = choose_count(promised), size = tables->shapes[slot->target].size;
  bool is_long =
      slot->kind != SLOT_OBJECT && slot->kind != SLOT_FIXED && count > tables->header->max_elements;
  uint32_t inputs = is_long && count > LONG_PREFIX ? LONG_PREFIX : count;
  uint64_t bytes = (uint64_t)slot_room(slot, count) * size;
  char *object = bytes >> 31 ? NULL
                             : __tine_allocate(bytes, DRIVER_ALIGNMENT,
                                               TINE_ZEROED | TINE_NEVER_FAILS | TINE_NO_SITE);
  if (!object)
    __tine_unsupported("an input of over 2 GB");
  char name[8];
  unsigned number = driver->next_number++;
  driver_object_name(name, number);
  __tine_input_addresses[number] = object;
  driver->objects[number] = (struct input_object){slot, promised->place, count, promised->depth};
  __tine_make_symbolic(object, inputs * size, name);
  if (slot_is_string(slot))
    shape_string(object, inputs, count);
  for (uint32_t i = 0; i < inputs; i++)
    shape_object(tables, slot->target, object + i * size, promised->depth);
  if (driver->note_object)
    driver->note_object(number);
  return object;
}

// A condition, which may be symbolic.
static bool may_alias(const struct promised_pointer *promised, unsigned number,
                      const void *compared) {
  const struct input_object *maker = &driver->objects[number];
  const struct driver_slot *slot = promised->slot;
  uint32_t aliases = promised->tables->header->aliases;
  if (aliases == ALIASES_NONE || slot->kind != maker->slot->kind ||
      slot->target != maker->slot->target || slot->count != maker->slot->count ||
      (slot->flags | maker->slot->flags) & SLOT_RESTRICT)
    return false;
  bool is_free_standing = slot->kind == SLOT_OBJECT && !promised->depth && !maker->depth;
  bool fits = (slot->kind != SLOT_ARRAY) | (promised->length == driver->objects[number].count);
  return fits & ((aliases == ALIASES_ALL) | is_free_standing |
                 (compared == __tine_input_addresses[number]));
}

static bool may_be_fresh(const struct promised_pointer *promised) {
  const struct driver_tables *tables = promised->tables;
  if (tables->shapes[promised->slot->target].is_linked && promised->depth >= tables->header->depth)
    __tine_note_depth("raise --pointer-depth to follow it");
  else if (driver->next_number == LINK_LIMIT)
    __tine_note_depth("a path has too many input objects");
  else
    return true;
  return false;
}

static bool may_be_null_unasked(const struct promised_pointer *promised) {
  return promised->promise.state == PROMISE_OPEN && promised->slot->flags & SLOT_NULL_UNASKED;
}

static void *choose_object(const struct promised_pointer *promised, const void *compared) {
  bool allowed = (may_be_null_unasked(promised) & (promised->number == LINK_NULL)) |
                 (may_be_fresh(promised) & (promised->number == driver->next_number));
  for (unsigned number = LINK_FIRST_OBJECT; number < driver->next_number; number++)
    allowed |= may_alias(promised, number, compared) & (promised->number == number);
  __tine_assume(allowed);
  unsigned number = __tine_split(promised->number);
  if (number == LINK_NULL)
    return NULL;
  if (number == driver->next_number)
    return make_object(promised);
  __tine_assume(promised->count == driver->objects[number].count);
  if (promised->tables->shapes[promised->slot->target].is_linked && !driver->may_be_cyclic) {
    driver->may_be_cyclic = true;
    __tine_limit_steps(CYCLIC_STEPS);
  }
  return __tine_input_addresses[number];
}

// A function or a stream.
static void *choose_service(const struct promised_pointer *promised) {
  __tine_assume((may_be_null_unasked(promised) & (promised->number == LINK_NULL)) |
                (promised->number == LINK_SOMETHING));
  if (__tine_split(promised->number) == LINK_NULL)
    return NULL;
  void *service = promised->slot->kind == SLOT_STREAM
                      ? promised->tables->open_stream()
                      : promised->tables->callbacks[promised->slot->target];
  if (!service)
    __tine_unsupported("a callback that returns a structure, or a stream that cannot be opened");
  return service;
}

static bool choose_whether_null(struct promised_pointer *promised) {
  if (promised->slot->kind == SLOT_UNION_WORD)
    return __tine_split(!promised->promise.value);
  __tine_assume(promised->number >=
                (promised->slot->flags & SLOT_NEVER_NULL ? LINK_SOMETHING : LINK_NULL));
  if (__tine_split(promised->number == LINK_NULL))
    return true;
  __tine_prefer(promised->number == LINK_SOMETHING);
  promised->promise.value = promised;
  return false;
}

static void keep(struct promise *promise, uintptr_t use, void *other) {
  struct promised_pointer *promised = (struct promised_pointer *)promise;
  uint32_t kind = promised->slot->kind;
  if (use == USE_NULL_TEST && !choose_whether_null(promised)) {
    promise->state = PROMISE_NOT_NULL;
    __tine_resume();
  }
  if (use == USE_NULL_TEST)
    promise->value = NULL;
  else if (kind == SLOT_FUNCTION || kind == SLOT_STREAM)
    promise->value = choose_service(promised);
  else if (kind != SLOT_UNION_WORD)
    promise->value = choose_object(promised, other);
  else if (use == USE_ADDRESS)
    __tine_unsupported("following a pointer that lies in a union of the input");
  promise->state = PROMISE_KEPT;
  __tine_resume();
}

void __tine_shape_result(const struct driver_tables *tables, uint32_t shape, void *result) {
  shape_object(tables, shape, result, 0);
}

void __tine_stub(const struct driver_tables *tables, const char *name, uint32_t shape,
                 void *result) {
  if (!result)
    return;
  __tine_make_symbolic(result, tables->shapes[shape].size, name);
  if (driver->shape_result)
    driver->shape_result(tables, name, shape, result);
  else
    __tine_shape_result(tables, shape, result);
}

char *__tine_make_arguments(const struct driver_tables *tables) {
  const struct driver_header *header = tables->header;
  char *arguments = __tine_map(tables->shapes[header->arguments].size, DRIVER_ALIGNMENT);
  for (uint32_t i = 0; i < header->parameter_count; i++) {
    const struct driver_parameter *parameter = &tables->parameters[i];
    __tine_make_symbolic(arguments + parameter->offset, parameter->size,
                         tables->names + parameter->name);
  }
  shape_object(tables, header->arguments, arguments, 0);
  __tine_watch_objects(__tine_input_addresses);
  return arguments;
}

void __tine_drive(const struct driver_tables *tables) {
  char *arguments = __tine_make_arguments(tables);
  void *result = __tine_map(tables->header->result_size, DRIVER_ALIGNMENT);
  tables->call(arguments, result);
  __tine_limit_steps(0);
  __tine_input_addresses[0] = result;
}
