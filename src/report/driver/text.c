// A call's inputs and result, for the terminal.
#include "report/driver/call.h"

#include "base/text.h"
#include "report/values.h"

#include <string.h>

enum { MAX_ITEMS = 1024 };

// A string that the path never read needs no name, nor a line of its own.
static bool is_unread_string(const struct call_object *object) {
  return object && object->maker && !object->number && slot_is_string(&object->maker->slot);
}

static bool is_in_container(const struct call_object *object) {
  return object->maker && object->maker->leaf.holder && object->maker->leaf.holder->container;
}

// NOLINTBEGIN(misc-no-recursion): no container holds itself
static const char *value_of(struct call *call, const struct call_object *holder,
                            const struct part *part) {
  const struct call_object *target = call_target(call, holder, part);
  if (part_is_in_container(part))
    return target ? call_contents(call, target) : "{}";
  return is_unread_string(target) ? "\"\"" : call_value(call, holder, part);
}

// An initializer for the parts, which are all of one element.
static void append_element(byte_vector *text, struct call *call, const struct call_object *object,
                           const struct part *parts, size_t count, size_t skipped) {
  bool is_container =
      count == 2 && part_is_in_container(parts) && !strchr(parts->designator + skipped + 1, '.');
  bool braces = !is_container && (count != 1 || parts->designator[skipped]), is_first = true;
  text_append(text, "{", braces);
  for (const struct part *part = parts; part < parts + count; part++) {
    if (part_is_in_container(part) && !slot_is_link(&part->field->slot))
      continue;
    const char *designator = part->designator + skipped;
    int length = (int)(strlen(designator) - (part_is_in_container(part) ? strlen(".data()") : 0));
    bool is_raw = part_is_block(part) && !part->count;
    text_append_format(text, "%s%.*s%s%s%s", is_first ? "" : ", ", length, designator,
                       length ? " = " : "", is_raw ? "the bytes " : "",
                       value_of(call, object, part));
    is_first = false;
  }
  text_append(text, "}", braces);
}

const char *call_contents(struct call *call, const struct call_object *object) {
  const struct shape_plan *plan = &call->driver->shapes.at[object->view.shape];
  if (is_in_container(object) && plan->type->kind == C_INTEGER && plan->type->size == 1)
    return string_literal(call, object->bytes, object->view.count + 1);
  byte_vector text = {0};
  part_vector parts = call_parts(call, &object->view);
  bool braces = object->view.kind == VIEW_ARRAY && (!parts.count || !c_is_arithmetic(plan->type));
  text_append(&text, "{", braces);
  for (size_t i = 0; i < parts.count; i += plan->fields.count) {
    text_append(&text, ", ", i ? 2 : 0);
    append_element(&text, call, object, parts.at + i, plan->fields.count, 0);
  }
  text_append(&text, "}", braces);
  VECTOR_FREE(parts);
  return names_adopt(&call->names, text_take(&text));
}
// NOLINTEND(misc-no-recursion)

static void append_object(byte_vector *text, struct call *call, const struct call_object *object) {
  if (object->stub && object->stub->parameter)
    text_append_format(text, "%s writes through parameter %u: ",
                       call->driver->stubs.at[object->stub->owner].input, object->stub->parameter);
  else if (object->stub)
    text_append_format(text, "%s returns ", object->stub->input);
  else
    text_append_format(text, "%s%s = ", object->view.kind == VIEW_POINTER ? "*" : "",
                       object->view.expression);
  text_append_format(text, "%s\n", call_contents(call, object));
}

// An object that is named after its parameter takes that one's line.
static void append_arguments(byte_vector *text, struct call *call, struct map *shown) {
  const struct call_object *arguments = call->objects.at;
  part_vector parts = call_parts(call, &arguments->view);
  size_t next = 0;
  VECTOR_EACH (parameter, call->driver->arguments->members) {
    size_t first = next;
    while (next < parts.count &&
           parts.at[next].offset < parameter->offset + c_plain(parameter->type)->size)
      next++;
    const struct call_object *target =
        first < next ? call_target(call, arguments, &parts.at[first]) : NULL;
    if (target && strcmp(target->view.expression, parameter->name) == 0) {
      map_put(shown, (uintptr_t)target, true);
      append_object(text, call, target);
    } else if (first < next) {
      text_append_format(text, "%s = ", parameter->name);
      append_element(text, call, arguments, parts.at + first, next - first,
                     strlen(parameter->name) + 1);
      text_append(text, "\n", 1);
    }
  }
  VECTOR_FREE(parts);
}

char *call_describe_inputs(struct call *call) {
  byte_vector text = {0};
  struct map shown = {0};
  append_arguments(&text, call, &shown);
  for (size_t i = 1; i < call->objects.count; i++)
    if (!map_find(&shown, (uintptr_t)&call->objects.at[i]) &&
        !is_unread_string(&call->objects.at[i]) && !is_in_container(&call->objects.at[i]))
      append_object(&text, call, &call->objects.at[i]);
  VECTOR_EACH (input, call->others) {
    char *value = values_format(input, MAX_ITEMS);
    text_append_format(&text, "%s = %s\n", input->name, value);
    free(value);
  }
  map_free(&shown);
  return text_take(&text);
}

char *call_describe_result(struct call *call) {
  byte_vector text = {0};
  if (call->has_returned)
    text_append_format(&text, "%s returns\n", call->driver->signature.name);
  VECTOR_EACH (fact, call->facts)
    if (fact->is_news)
      text_append_format(&text, "%s\n", fact->text);
  return text_take(&text);
}
