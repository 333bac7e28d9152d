// The generated driver, in a native replay. It builds all of a test's objects before it hands over
// the first, and afterwards checks what Tine predicted of them.
#include "driver.h"
#include "replay.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// NOLINTBEGIN(bugprone-reserved-identifier)
void *__real_calloc(size_t count, size_t size); // the program's own calls may be made to fail
void *operator_new(size_t size) __asm__("_Znwm") __attribute__((weak));
void __asan_poison_memory_region(const volatile void *address, size_t size) __attribute__((weak));
// NOLINTEND(bugprone-reserved-identifier)

struct kept {
  struct kept *earlier;
  void *block;
};

// NOLINTBEGIN(cppcoreguidelines-avoid-non-const-global-variables)
static char *objects[FACT_OBJECT_LIMIT];
static size_t sizes[LINK_LIMIT];
static struct kept *volatile kept; // so that none of the driver's memory is a leak
// NOLINTEND(cppcoreguidelines-avoid-non-const-global-variables)

static char *allocate(size_t size, bool by_new) {
  struct kept *entry = __real_calloc(1, sizeof *entry);
  char *block = by_new ? memset(operator_new(size), 0, size) : __real_calloc(1, size);
  if (!entry || !block)
    tine_replay_leave("there is no memory for", "its inputs");
  // AddressSanitizer gives an empty block one byte.
  if (!size && __asan_poison_memory_region)
    __asan_poison_memory_region(block, 1);
  *entry = (struct kept){kept, block};
  kept = entry;
  return block;
}

static void follow_links(const struct driver_tables *tables, uint32_t shape, char *holder);

static char *build(const struct driver_tables *tables, const struct driver_slot *slot,
                   struct driver_link link) {
  size_t size = tables->shapes[slot->target].size, given = 0;
  char name[8], *object = allocate(slot_room(slot, link.count) * size, slot->flags & SLOT_OWNS);
  if (link.number < LINK_FIRST_OBJECT)
    return object;
  objects[link.number] = object;
  sizes[link.number] = slot_room(slot, link.count) * size;
  driver_object_name(name, link.number);
  const void *input = tine_replay_find(name, &given);
  if (given > link.count * size)
    tine_replay_leave("its types have changed, so this does not fit:", name);
  if (slot_is_string(slot))
    memset(object, DRIVER_FILLER, link.count);
  if (given)
    memcpy(object, input, given);
  for (size_t offset = 0; offset < given; offset += size)
    follow_links(tables, slot->target, object + offset);
  return object;
}

static void *target_of(const struct driver_tables *tables, const struct driver_slot *slot,
                       const char *holder) {
  struct driver_link link;
  memcpy(&link, holder + slot->bits.offset, sizeof link);
  if (slot_is_null(slot, link.number))
    return NULL;
  if (slot->kind == SLOT_STREAM)
    return tables->open_stream();
  if (slot->kind == SLOT_FUNCTION)
    return tables->callbacks[slot->target] ? tables->callbacks[slot->target] : (void *)abort;
  if (link.number < LINK_FIRST_OBJECT)
    link.count = (uint16_t)slot_least_count(slot, holder);
  else if (objects[link.number])
    return objects[link.number];
  return build(tables, slot, link);
}

static void follow_links(const struct driver_tables *tables, uint32_t shape, char *holder) {
  const struct driver_slot *slots = tables->slots + tables->shapes[shape].first_slot;
  for (uint32_t i = 0; i < tables->shapes[shape].slot_count; i++)
    if (slot_is_link(&slots[i])) {
      void *pointer = target_of(tables, &slots[i], holder);
      if (slots[i].flags & SLOT_OWNS)
        slot_fill_owner(&slots[i], holder, pointer, slot_least_count(&slots[i], holder),
                        tables->shapes[slots[i].target].size);
      else
        memcpy(holder + slots[i].bits.offset, (void *)&pointer, sizeof pointer);
    }
}

// Without memcmp, since MemorySanitizer would report bytes that optimised code left unmarked.
static bool are_same(const volatile char *first, const char *second, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (first[i] != second[i])
      return false;
  return true;
}

static bool holds(const struct driver_fact *fact, const char *bytes) {
  const char *object = objects[fact->object];
  struct driver_bits alone = {0, fact->bits.size, fact->bits.shift, fact->bits.width};
  if (fact->kind == FACT_BYTES)
    return are_same(object + fact->bits.offset, bytes, fact->bits.size);
  uint64_t value = driver_read(object, fact->bits);
  if (fact->kind == FACT_BITS)
    return value == driver_read(bytes, alone);
  if (fact->kind == FACT_DISTANCE)
    return value - driver_read(object - sizeof value, fact->bits) == (uint64_t)fact->delta;
  if (fact->kind == FACT_INTO)
    return value == (uintptr_t)(objects[fact->target] + fact->delta);
  if (fact->kind == FACT_NEW)
    objects[fact->target] = (char *)(uintptr_t)value;
  return !value == (fact->kind == FACT_NULL);
}

void tine_replay_check_facts(void) {
  size_t size = 0;
  const char *at = tine_replay_find(DRIVER_FACTS, &size);
  for (size_t done = 0; done < size;) {
    struct driver_fact fact;
    memcpy(&fact, at + done, sizeof fact);
    const char *bytes = at + done + sizeof fact, *text = bytes + fact.bits.size;
    if (!holds(&fact, bytes))
      tine_replay_leave("after the call, this is false:", text);
    done = (size_t)(text - at) + strlen(text) + 1;
  }
}

char *tine_replay_arguments(const struct driver_tables *tables) {
  const struct driver_header *header = tables->header;
  char *arguments = allocate(tables->shapes[header->arguments].size, false);
  tine_replay_expect_objects();
  for (uint32_t i = 0; i < header->parameter_count; i++) {
    const struct driver_parameter *parameter = &tables->parameters[i];
    tine_replay_input(arguments + parameter->offset, parameter->size,
                      tables->names + parameter->name);
  }
  follow_links(tables, header->arguments, arguments);
  objects[0] = allocate(header->result_size, false);
  return arguments;
}

char *tine_replay_object(unsigned number) { return objects[number]; }

unsigned tine_replay_object_at(const char *pointer, size_t *offset) {
  for (unsigned number = LINK_FIRST_OBJECT; number < LINK_LIMIT; number++) {
    *offset = (uintptr_t)pointer - (uintptr_t)objects[number];
    if (objects[number] && *offset <= sizes[number])
      return number;
  }
  return 0;
}

// NOLINTBEGIN(bugprone-reserved-identifier)
void *__tine_open_stream(void) { return fopen("/dev/null", "r+"); }

void __tine_stub(const struct driver_tables *tables, const char *name, uint32_t shape,
                 void *result) {
  if (!result)
    return;
  tine_replay_expect_objects();
  tine_replay_input(result, tables->shapes[shape].size, name);
  follow_links(tables, shape, result);
}

void __tine_drive(const struct driver_tables *tables) {
  char *arguments = tine_replay_arguments(tables);
  tables->call(arguments, objects[0]);
  tine_replay_check_facts();
}
// NOLINTEND(bugprone-reserved-identifier)
