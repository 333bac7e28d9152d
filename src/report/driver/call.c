// Follows a test's links, as the native driver does, and names what they lead to.
#include "report/driver/call.h"

#include "store/invocation.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

struct decoder {
  struct call *call;
  const struct input_record *inputs[LINK_LIMIT];
  size_t indexes[LINK_LIMIT]; // of the objects that have been made, or 0
  struct map taken;           // names
};

const char *call_format(struct call *call, const char *format, ...) {
  char *text = NULL;
  va_list arguments;
  va_start(arguments, format);
  if (vasprintf(&text, format, arguments) < 0)
    abort();
  va_end(arguments);
  return names_adopt(&call->names, text);
}

static const char *lvalue_of(struct call *call, const struct view *view, uint64_t index,
                             const char *path) {
  const char *name = view->expression;
  if (view->kind == VIEW_VALUE)
    return call_format(call, "%s%s", name, path + (!*name && *path == '.'));
  if (*name == '*')
    name = call_format(call, "(%s)", name);
  if (view->kind == VIEW_ARRAY)
    return call_format(call, "%s[%" PRIu64 "]%s", name, index, path);
  if (*path == '.')
    return call_format(call, "%s->%s", name, path + 1);
  return *path ? call_format(call, "(*%s)%s", name, path) : call_format(call, "*%s", name);
}

part_vector call_parts(struct call *call, const struct view *view) {
  const struct shape_plan *plan = &call->driver->shapes.at[view->shape];
  part_vector parts = {0};
  if (view->kind == VIEW_ARRAY && c_is_arithmetic(plan->type)) {
    if (view->count)
      VECTOR_PUSH(parts, (struct part){plan->fields.at, view->expression, "", 0, 0, view->count});
    return parts;
  }
  for (uint64_t i = 0; i < view->count; i++)
    VECTOR_EACH (field, plan->fields)
      VECTOR_PUSH(parts,
                  (struct part){field, lvalue_of(call, view, i, field->leaf.path), field->leaf.path,
                                i, i * plan->shape.size + field->leaf.offset, field->leaf.count});
  return parts;
}

const char *part_container(struct call *call, const struct part *part) {
  size_t length = strlen(part->lvalue) - strlen(part->field->leaf.member->name);
  bool has_arrow = part->lvalue[length - 1] == '>';
  return call_format(call, has_arrow ? "(*%.*s)" : "%.*s", (int)(length - 1 - has_arrow),
                     part->lvalue);
}

bool field_leads_to_known_type(const struct field *link) {
  const struct c_type *plain = c_plain(link->element);
  char *name = plain->size && !plain->is_foreign ? c_declare(link->element, "") : NULL;
  bool is_known = name != NULL;
  free(name);
  return is_known;
}

static struct driver_link link_at(const uint8_t *bytes) {
  struct driver_link link;
  memcpy(&link, bytes, sizeof link);
  return link;
}

const struct call_object *call_target(const struct call *call, const struct call_object *holder,
                                      const struct part *link) {
  uint64_t index = map_get(&holder->links, link->offset + 1);
  return index ? &call->objects.at[index] : NULL;
}

const char *call_value(struct call *call, const struct call_object *holder,
                       const struct part *part) {
  const struct driver_slot *slot = &part->field->slot;
  const uint8_t *bytes = holder->bytes + part->offset;
  if (!slot_is_link(slot))
    return part_literal(call, part, bytes);
  if (slot_is_null(slot, link_at(bytes).number))
    return "NULL";
  if (slot->kind == SLOT_STREAM)
    return call->driver->options->compares ? "stdout" : "fopen(\"/dev/null\", \"r+\")";
  if (slot->kind == SLOT_FUNCTION)
    return call_format(call, "stub_%s", call->driver->stubs.at[slot->target].signature.name);
  const struct call_object *target = call_target(call, holder, part);
  return target ? target->view.expression : "NULL";
}

static bool claim(struct decoder *decoder, const char *name) {
  return !(*map_slot(&decoder->taken, (uintptr_t)names_intern(&decoder->call->names, name)))++;
}

// A variable must not hide a type or the function.
static void claim_names(struct decoder *decoder) {
  struct call *call = decoder->call;
  call->result = "result";
  VECTOR_EACH (parameter, call->driver->arguments->members) {
    call->result = strcmp(parameter->name, "result") == 0 ? "returned" : call->result;
    if (c_plain(parameter->type)->kind != C_POINTER)
      claim(decoder, parameter->name);
  }
  claim(decoder, call->result);
  if (call->driver->signature.name)
    claim(decoder, call->driver->signature.name);
  VECTOR_EACH (type, call->driver->types.all)
    if ((*type)->kind == C_ALIAS && (*type)->name)
      claim(decoder, (*type)->name);
}

static const char *name_object(struct decoder *decoder, const struct field *maker) {
  struct call *call = decoder->call;
  const struct c_member *member = maker->leaf.member;
  const struct c_type *type = c_plain(maker->element);
  if (maker->leaf.holder == call->driver->arguments && claim(decoder, member->name))
    return member->name;
  const char *stem = maker->leaf.holder && maker->leaf.holder->container ? "items"
                     : type->kind == C_STRUCT && type->name && !strchr(type->name, '<')
                         ? strchr(type->name, ' ') + 1
                     : member                       ? member->name
                     : slot_is_string(&maker->slot) ? "text"
                                                    : "object";
  for (size_t number = call->objects.count;; number++) {
    const char *name = call_format(call, "%s%zu", stem, number);
    if (claim(decoder, name))
      return name;
  }
}

static size_t add_object(struct call *call, struct call_object object, struct bytes given) {
  size_t size = (size_t)object.room * call->driver->shapes.at[object.view.shape].shape.size;
  object.bytes = xcalloc(size + 1, 1);
  if (object.maker && slot_is_string(&object.maker->slot))
    memset(object.bytes, DRIVER_FILLER, object.view.count - 1);
  if (given.count)
    memcpy(object.bytes, given.at, min_u64(given.count, size));
  VECTOR_PUSH(call->objects, object);
  return call->objects.count - 1;
}

// The index of the object, which is made if need be; or 0.
static size_t follow(struct decoder *decoder, const struct field *field, const uint8_t *element) {
  const struct driver_slot *slot = &field->slot;
  struct driver_link link = link_at(element + field->leaf.offset);
  if (slot_is_null(slot, link.number) || slot->kind == SLOT_FUNCTION || slot->kind == SLOT_STREAM)
    return 0;
  if (link.number < LINK_FIRST_OBJECT)
    link = (struct driver_link){.count = (uint16_t)slot_least_count(slot, element)};
  else if (decoder->indexes[link.number])
    return decoder->indexes[link.number];
  const struct input_record *input = decoder->inputs[link.number];
  struct call_object object = {
      .view = {slot->kind != SLOT_OBJECT ? VIEW_ARRAY
               : c_plain(field->leaf.type)->is_reference &&
                       field->leaf.holder == decoder->call->driver->arguments
                   ? VIEW_VALUE
                   : VIEW_POINTER,
               name_object(decoder, field), slot->target, link.count + slot_is_string(slot)},
      .maker = field,
      .number = link.number,
      .room = slot_room(slot, link.count)};
  return decoder->indexes[link.number] =
             add_object(decoder->call, object, input ? input->bytes : (struct bytes){0});
}

static void follow_links(struct decoder *decoder, size_t index) {
  struct call *call = decoder->call;
  struct call_object holder = call->objects.at[index];
  const struct shape_plan *plan = &call->driver->shapes.at[holder.view.shape];
  // In an object that is no input, every pointer is null.
  bool is_input = holder.number || !holder.maker;
  for (uint64_t i = 0; i < holder.view.count; i++)
    VECTOR_EACH (field, plan->fields) {
      uint8_t *element = holder.bytes + i * plan->shape.size;
      if (!slot_is_link(&field->slot))
        continue;
      if (!is_input)
        element[field->leaf.offset] = LINK_NULL;
      size_t target = follow(decoder, field, element);
      map_put(&call->objects.at[index].links, i * plan->shape.size + field->leaf.offset + 1,
              target);
    }
}

static bool take_stub_result(struct call *call, const struct input_record *input) {
  VECTOR_EACH (stub, call->driver->stubs) {
    if (strcmp(stub->input, input->name) != 0)
      continue;
    size_t earlier = 0;
    VECTOR_EACH (object, call->objects)
      earlier += object->stub == stub;
    const char *name = call_format(call, "%s_results[%zu]", stub->signature.name, earlier);
    add_object(call,
               (struct call_object){{VIEW_VALUE, name, stub->shape, 1}, .stub = stub, .room = 1},
               input->bytes);
    return true;
  }
  return false;
}

static void sort_inputs(struct decoder *decoder, const struct invocation *invocation) {
  struct call *call = decoder->call;
  const struct c_type *arguments = call->driver->arguments;
  size_t next = 0;
  VECTOR_EACH (input, invocation->other_inputs) {
    const struct c_member *parameter =
        next < arguments->members.count ? &arguments->members.at[next] : NULL;
    unsigned long number = *input->name == '#' ? strtoul(input->name + 1, NULL, 10) : 0;
    if (parameter && strcmp(parameter->name, input->name) == 0) {
      memcpy(call->objects.at[0].bytes + parameter->offset, input->bytes.at,
             min_u64(input->bytes.count, c_plain(parameter->type)->size));
      next++;
    } else if (number >= LINK_FIRST_OBJECT && number < LINK_LIMIT) {
      decoder->inputs[number] = input;
    } else if (!take_stub_result(call, input) && strcmp(input->name, DIFF_ROUTE) != 0 &&
               strcmp(input->name, SCHEDULE_INPUT) != 0) {
      VECTOR_PUSH(call->others, *input);
    }
  }
}

void call_read(struct call *call, const struct driver *driver, string_vector arguments,
               const struct test_record *test) {
  *call = (struct call){.driver = driver};
  struct decoder decoder = {.call = call};
  struct invocation invocation;
  struct error unfit;
  claim_names(&decoder);
  add_object(call, (struct call_object){{VIEW_VALUE, "", driver->header.arguments, 1}, .room = 1},
             (struct bytes){0});
  if (invocation_read(arguments, test, &invocation, &unfit))
    sort_inputs(&decoder, &invocation);
  for (size_t i = 0; i < call->objects.count; i++)
    follow_links(&decoder, i);
  invocation_free(&invocation);
  map_free(&decoder.taken);
}

void call_free(struct call *call) {
  VECTOR_EACH (object, call->objects) {
    free(object->bytes);
    map_free(&object->links);
  }
  VECTOR_FREE(call->objects);
  VECTOR_FREE(call->others);
  VECTOR_FREE(call->facts);
  names_free(&call->names);
}
