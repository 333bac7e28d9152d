// Reads a snapshot by the types of the result and the arguments. Whatever a native run need not
// repeat is left out: addresses, unset bytes, padding, and what lies after a string's end.
#include "report/driver/call.h"

#include "base/text.h"
#include "ir/snapshot.h"

#include <inttypes.h>
#include <string.h>

// An object of the snapshot, seen from some offset on.
struct sight {
  struct view view;
  uint32_t object, number; // in the snapshot, and in facts
  uint64_t start;
  const struct field *maker;
  const struct call_object *before; // NULL if the driver did not make it
  bool is_silent;                   // nothing is said of its contents
};

struct observer {
  struct call *call;
  const struct snapshot *snapshot;
  VECTOR(struct sight) sights;
  struct map sighted; // from an object of the snapshot plus 1 to its first sight's index plus 1
  uint32_t next_number;
};

static void add_fact(struct observer *observer, const struct sight *sight, const struct part *part,
                     struct fact fact) {
  fact.native.object = sight->number;
  fact.native.bits = part->field->slot.bits;
  fact.native.bits.offset = (uint32_t)part->offset;
  fact.native.bits.size = (uint32_t)part_size(part);
  fact.bytes = observer->snapshot->objects.at[sight->object].bytes + sight->start + part->offset;
  fact.condition = fact.condition ? fact.condition : fact.text;
  fact.is_news |= !sight->before;
  VECTOR_PUSH(observer->call->facts, fact);
}

// How many bytes from the part's start on are known, up to its size.
static uint64_t known_bytes(const struct snapshot_object *object, uint64_t offset, uint64_t size) {
  uint64_t count = 0;
  while (count < size && offset + count < object->size && object->is_known[offset + count])
    count++;
  return count;
}

static bool ends_at_nul(const struct sight *sight, const struct part *part) {
  return part->field->slot.kind == SLOT_TEXT ||
         (sight->maker && slot_is_string(&sight->maker->slot));
}

static bool has_changed(const struct sight *sight, const struct part *part, const uint8_t *bytes) {
  struct driver_bits bits = part->field->slot.bits;
  bits.offset = 0;
  const uint8_t *before = sight->before ? sight->before->bytes + part->offset : bytes;
  return part->field->leaf.width ? driver_read(before, bits) != driver_read(bytes, bits)
                                 : memcmp(before, bytes, part_size(part)) != 0;
}

static void observe_data(struct observer *observer, const struct sight *sight, struct part part) {
  struct call *call = observer->call;
  const struct snapshot_object *object = &observer->snapshot->objects.at[sight->object];
  const struct c_type *type = c_plain(part.field->leaf.type);
  uint64_t known = known_bytes(object, sight->start + part.offset, part_size(&part));
  if (!type->size || known < (part.count ? type->size : part_size(&part)))
    return;
  const uint8_t *bytes = object->bytes + sight->start + part.offset;
  if (part.count && type->kind == C_REAL && type->size > sizeof(double))
    return; // each has padding
  if (part.count)
    part.count = ends_at_nul(sight, &part) ? min_u64(strnlen((const char *)bytes, known) + 1, known)
                                           : known / type->size;
  const char *value = part_literal(call, &part, bytes);
  struct fact fact = {.native.kind = part.field->leaf.width ? FACT_BITS : FACT_BYTES,
                      .text = call_format(call, "%s == %s", part.lvalue, value),
                      .is_news = has_changed(sight, &part, bytes)};
  if (part_is_block(&part)) {
    fact.text = call_format(call, "%s holds %s", part.lvalue, value);
    fact.condition = call_format(call, "tine_same(%s, %s, %" PRIu64 ")", part_address(call, &part),
                                 part_block_literal(call, &part, bytes), part_size(&part));
  } else if (type->kind == C_REAL && strstr(value, "nan")) {
    fact.text = call_format(call, "__builtin_isnan(%s)", part.lvalue);
    fact.native.kind = FACT_NOT_NULL; // which of the NaNs it is depends on the compiler
  }
  add_fact(observer, sight, &part, fact);
}

static uint64_t element_size(const struct observer *observer, const struct field *link) {
  return max_u64(observer->call->driver->shapes.at[link->slot.target].shape.size, 1);
}

// How many elements the container has whose link that is; UINT64_MAX if that is not known.
static uint64_t container_count(const struct observer *observer, const struct sight *sight,
                                uint64_t offset, const struct field *link) {
  const struct snapshot *snapshot = observer->snapshot;
  const struct snapshot_object *outer = &snapshot->objects.at[sight->object];
  struct driver_bits length = link->slot.length;
  offset += sight->start;
  length.offset += (uint32_t)(offset - link->leaf.offset);
  const struct snapshot_pointer *first = snapshot_pointer_at(snapshot, sight->object, offset),
                                *end = snapshot_pointer_at(snapshot, sight->object, length.offset);
  if (first && end && link->slot.flags & SLOT_OF_VECTOR)
    return (uint64_t)(end->offset - first->offset) / element_size(observer, link);
  return known_bytes(outer, length.offset, length.size) == length.size
             ? driver_read(outer->bytes, length)
             : UINT64_MAX;
}

static void add_sight(struct observer *observer, struct sight sight, bool has_identity) {
  VECTOR_PUSH(observer->sights, sight);
  if (has_identity)
    map_put(&observer->sighted, sight.object + 1, observer->sights.count);
}

static struct fact fact_into(struct observer *observer, const struct part *part,
                             const struct sight *target, int64_t delta) {
  struct call *call = observer->call;
  const char *name = target->view.expression;
  int64_t size = call->driver->shapes.at[target->view.shape].shape.size;
  bool is_alike = part->field->slot.target == target->view.shape && size &&
                  field_leads_to_known_type(part->field) &&
                  field_leads_to_known_type(target->maker) &&
                  (!delta || (target->view.kind == VIEW_ARRAY && delta % size == 0));
  struct fact fact = {
      .native = {.kind = FACT_INTO, .target = target->number, .delta = (int32_t)delta}};
  if (!delta)
    fact.text = call_format(call, "%s%s == %s", is_alike ? "" : "(void *)", part->lvalue, name);
  else if (is_alike)
    fact.text = call_format(call, "%s == %s + %" PRId64, part->lvalue, name, delta / size);
  else
    fact.text = call_format(call, "(char *)%s == (char *)%s + %" PRId64, part->lvalue, name, delta);
  return fact;
}

// How many elements to tell of, in an object that the driver did not make.
static uint64_t count_of_new(const struct observer *observer, const struct sight *holder,
                             const struct part *part, const struct snapshot_pointer *pointer) {
  const struct snapshot_object *object = &observer->snapshot->objects.at[pointer->object];
  const struct snapshot_object *outer = &observer->snapshot->objects.at[holder->object];
  const struct driver_slot *slot = &part->field->slot;
  const struct shape_plan *plan = &observer->call->driver->shapes.at[slot->target];
  if (pointer->offset < 0 || (uint64_t)pointer->offset >= object->size)
    return 0;
  uint64_t room = (object->size - (uint64_t)pointer->offset) / plan->type->size;
  struct driver_bits length = slot->length;
  length.offset += (uint32_t)(holder->start + part->offset - part->field->leaf.offset);
  if (slot->kind == SLOT_ARRAY && known_bytes(outer, length.offset, length.size) == length.size)
    return min_u64(room, driver_read(outer->bytes, length));
  bool is_whole = object->is_heap && !pointer->offset && plan->type->kind != C_STRUCT;
  return slot_is_string(slot) || is_whole ? room : min_u64(room, 1);
}

static struct fact fact_not_null(struct observer *observer, const struct sight *holder,
                                 const struct part *part, const struct snapshot_pointer *pointer) {
  const struct driver_slot *slot = &part->field->slot;
  struct fact fact = {.native.kind = FACT_NOT_NULL,
                      .text = call_format(observer->call, "%s != NULL", part->lvalue)};
  bool is_typed = pointer && slot->kind < SLOT_FUNCTION && field_leads_to_known_type(part->field);
  uint64_t count = is_typed ? count_of_new(observer, holder, part, pointer) : 0;
  if (!count)
    return fact;
  bool is_one = count == 1 && !slot_is_string(slot) && slot->kind != SLOT_ARRAY;
  fact.native = (struct driver_fact){.kind = FACT_NEW, .target = observer->next_number++};
  fact.is_news = true;
  // Equal literals may or may not be one object.
  add_sight(observer,
            (struct sight){{is_one ? VIEW_POINTER : VIEW_ARRAY, part->lvalue, slot->target, count},
                           pointer->object,
                           fact.native.target,
                           (uint64_t)pointer->offset,
                           .maker = part->field},
            observer->snapshot->objects.at[pointer->object].is_heap || !slot_is_string(slot));
  return fact;
}

// `parts` are its two members. Where its elements lie is the library's own matter.
static void observe_container(struct observer *observer, const struct sight *sight,
                              const struct part *parts) {
  struct call *call = observer->call;
  const struct part *link = parts + 1;
  const struct snapshot_pointer *pointer =
      snapshot_pointer_at(observer->snapshot, sight->object, sight->start + link->offset);
  uint64_t count = container_count(observer, sight, link->offset, link->field),
           size = element_size(observer, link->field);
  const struct call_object *before = sight->before ? call_target(call, sight->before, link) : NULL;
  if (count == UINT64_MAX)
    return;
  bool is_news = !before || before->view.count != count;
  add_fact(observer, sight, parts,
           (struct fact){.native = {.kind = link->field->slot.flags & SLOT_OF_VECTOR ? FACT_DISTANCE
                                                                                     : FACT_BYTES,
                                    .delta = (int32_t)(count * size)},
                         .text = call_format(call, "%s == %" PRIu64, parts->lvalue, count),
                         .is_news = is_news});
  const struct snapshot_object *object =
      pointer ? &observer->snapshot->objects.at[pointer->object] : NULL;
  if (!count || !object || object->is_dead || pointer->offset < 0 ||
      (uint64_t)pointer->offset >= object->size)
    return;
  struct fact fact = {.native = {.kind = FACT_NEW, .target = observer->next_number++},
                      .text = call_format(call, "%s != NULL", link->lvalue)};
  add_fact(observer, sight, link, fact);
  VECTOR_LAST(call->facts).is_news = false;
  VECTOR_LAST(call->facts).condition = NULL;
  add_sight(observer,
            (struct sight){{VIEW_ARRAY, link->lvalue, link->field->slot.target,
                            min_u64(count, (object->size - (uint64_t)pointer->offset) / size)},
                           pointer->object,
                           fact.native.target,
                           (uint64_t)pointer->offset,
                           link->field,
                           .before = is_news ? NULL : before},
            false);
}

static void observe_pointer(struct observer *observer, const struct sight *sight,
                            const struct part *part) {
  struct call *call = observer->call;
  const struct snapshot *snapshot = observer->snapshot;
  const struct snapshot_object *object = &snapshot->objects.at[sight->object];
  uint64_t offset = sight->start + part->offset, size = part_size(part);
  const struct snapshot_pointer *pointer = snapshot_pointer_at(snapshot, sight->object, offset);
  if (pointer ? snapshot->objects.at[pointer->object].is_dead
              : known_bytes(object, offset, size) < size)
    return;
  bool was_null = sight->before && strcmp(call_value(call, sight->before, part), "NULL") == 0;
  uint64_t seen = pointer ? map_get(&observer->sighted, pointer->object + 1) : 0;
  struct fact fact;
  if (seen) {
    const struct sight *target = &observer->sights.at[seen - 1];
    fact = fact_into(observer, part, target, pointer->offset - (int64_t)target->start);
    fact.is_news = !sight->before || !target->before || fact.native.delta ||
                   call_target(call, sight->before, part) != target->before;
  } else if (pointer || driver_read(object->bytes, (struct driver_bits){(uint32_t)offset,
                                                                        (uint32_t)size, 0, 64})) {
    fact = fact_not_null(observer, sight, part, pointer);
    fact.is_news |= was_null;
  } else {
    fact = (struct fact){.native.kind = FACT_NULL,
                         .text = call_format(call, "%s == NULL", part->lvalue),
                         .is_news = !was_null};
  }
  add_fact(observer, sight, part, fact);
}

// The driver keeps a pointer to each object at the place of its number.
static const struct snapshot_pointer *root_of(const struct observer *observer, uint32_t number) {
  uint64_t pointer_bytes = observer->snapshot->objects.at[0].size / LINK_LIMIT;
  return snapshot_pointer_at(observer->snapshot, 0, number * pointer_bytes);
}

static void sight_inputs(struct observer *observer) {
  VECTOR_EACH (object, observer->call->objects) {
    const struct snapshot_pointer *root = object->number ? root_of(observer, object->number) : NULL;
    if (!root || object->maker->slot.flags & SLOT_OWNS)
      continue;
    struct sight sight = {object->view,
                          root->object,
                          object->number,
                          0,
                          object->maker,
                          object,
                          .is_silent = !field_leads_to_known_type(object->maker) ||
                                       c_qualifiers(object->maker->element) & C_CONST};
    // What a void * leads to is known to be bytes.
    if (c_plain(object->maker->element)->kind == C_VOID)
      sight.is_silent = c_qualifiers(object->maker->element) & C_CONST;
    sight.view.count = object->room;
    add_sight(observer, sight, true);
  }
}

void call_observe(struct call *call, const struct snapshot *snapshot) {
  struct observer observer = {.call = call, .snapshot = snapshot, .next_number = LINK_LIMIT};
  const struct snapshot_pointer *result = snapshot->objects.count ? root_of(&observer, 0) : NULL;
  call->has_returned = result != NULL;
  if (!result)
    return;
  add_sight(
      &observer,
      (struct sight){{VIEW_VALUE, call->result, call->driver->result, 1}, .object = result->object},
      false);
  sight_inputs(&observer);
  for (size_t i = 0; i < observer.sights.count; i++) {
    struct sight sight = observer.sights.at[i];
    part_vector parts = sight.is_silent ? (part_vector){0} : call_parts(call, &sight.view);
    for (size_t j = 0; j < parts.count && call->facts.count < MAX_FACTS; j++)
      if (part_is_in_container(&parts.at[j]))
        observe_container(&observer, &sight, &parts.at[j++]);
      else if (slot_is_link(&parts.at[j].field->slot))
        observe_pointer(&observer, &sight, &parts.at[j]);
      else
        observe_data(&observer, &sight, parts.at[j]);
    VECTOR_FREE(parts);
  }
  VECTOR_FREE(observer.sights);
  map_free(&observer.sighted);
}

void call_encode_facts(const struct call *call, byte_vector *encoded) {
  VECTOR_EACH (fact, call->facts) {
    text_append(encoded, &fact->native, sizeof fact->native);
    text_append(encoded, fact->bytes, fact->native.bits.size);
    text_append(encoded, fact->text, strlen(fact->text) + 1);
  }
}
