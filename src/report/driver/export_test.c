// Writes the body of one exported test.
#include "report/driver/export.h"

#include "base/text.h"

#include <inttypes.h>
#include <string.h>

// An object with more parts is only given those that are not zero.
enum { FEW_PARTS = 12 };

struct test_writer {
  struct export *export;
  struct call *call;
  byte_vector text;
  const char *omission;
};

static const char *declare(struct call *call, const struct c_type *type, const char *name) {
  while (type->kind == C_ALIAS && !type->name)
    type = type->target;
  char *declaration = c_declare(type, name);
  return declaration ? names_adopt(&call->names, declaration) : NULL;
}

bool export_knows_prototype(const struct stub *stub) {
  char *prototype = stub->signature.type ? c_declare(stub->signature.type, "") : NULL;
  bool known = prototype != NULL;
  free(prototype);
  return known;
}

char *export_declare_result(const struct stub *stub, const char *name) {
  const struct c_type *plain = c_plain(stub->result);
  char *declaration = c_declare(stub->result, name);
  if (declaration || plain->kind == C_POINTER)
    return declaration ? declaration : xformat("void *%s", name);
  return c_declare(plain->kind == C_ENUM ? c_plain(plain->target) : plain, name);
}

static void note_stub(struct test_writer *writer, const struct stub *stub) {
  uint64_t calls = 1;
  VECTOR_EACH (object, writer->call->objects)
    calls += object->stub == stub;
  uint64_t *most = map_slot(&writer->export->stub_calls, (uintptr_t)stub);
  *most = max_u64(*most, calls);
  char *declaration = export_declare_result(stub, "");
  if (!declaration)
    writer->omission = "the type of a stub's result has no name in this file";
  if (stub->parameter && !export_knows_prototype(&writer->call->driver->stubs.at[stub->owner]))
    writer->omission = "the type of a stub's parameter has no name in this file";
  free(declaration);
}

// NULL if the object can only be given bytes.
static const char *declare_pointer(struct call *call, const struct call_object *object) {
  const struct c_type *element = object->maker->element;
  const char *name = object->view.expression;
  bool is_array = element->kind == C_ARRAY || (!element->name && c_plain(element)->kind == C_ARRAY);
  return field_leads_to_known_type(object->maker)
             ? declare(call, element, call_format(call, is_array ? "(*%s)" : "*%s", name))
             : NULL;
}

static void allocate(struct test_writer *writer, const struct call_object *object) {
  struct call *call = writer->call;
  const struct shape_plan *plan = &call->driver->shapes.at[object->view.shape];
  const char *name = object->view.expression, *declaration = declare_pointer(call, object);
  const char *size = call_format(call, "%" PRIu64, (uint64_t)object->room * plan->shape.size);
  if (declaration && plan->shape.size == plan->type->size && plan->shape.size > 1)
    size = object->room == 1 ? call_format(call, "sizeof *%s", name)
                             : call_format(call, "%u * sizeof *%s", object->room, name);
  text_append_format(&writer->text, "  %s = tine_new(%s);\n",
                     declaration ? declaration : call_format(call, "void *%s", name), size);
}

static const char *value_of(struct test_writer *writer, const struct call_object *holder,
                            const struct part *part) {
  const char *value = call_value(writer->call, holder, part);
  if (strcmp(value, "NULL") == 0)
    return value;
  if (part->field->slot.kind == SLOT_STREAM && driver_has_stub(writer->call->driver, "fopen"))
    return call_format(writer->call, "tine_%s", value);
  if (part->field->slot.kind != SLOT_FUNCTION)
    return value;
  const struct stub *stub = &writer->call->driver->stubs.at[part->field->slot.target];
  note_stub(writer, stub);
  return export_knows_prototype(stub) ? value : call_format(writer->call, "(void *)%s", value);
}

static bool is_zero(const uint8_t *bytes, uint64_t count) {
  while (count && !bytes[count - 1])
    count--;
  return !count;
}

static void copy_block(struct test_writer *writer, const struct call_object *object,
                       struct part part) {
  struct call *call = writer->call;
  const uint8_t *bytes = object->bytes + part.offset;
  uint64_t size = part.field->slot.bits.size;
  if (is_zero(bytes, part_size(&part)))
    return;
  while (size == 1 && part.count && !bytes[part.count - 1])
    part.count--;
  text_append_format(&writer->text, "  tine_copy(%s, %s, %" PRIu64 ");\n",
                     part_address(call, &part), part_block_literal(call, &part, bytes),
                     part_size(&part));
}

static void assign(struct test_writer *writer, const struct call_object *object,
                   const struct part *part, bool with_zeros) {
  if (part_is_block(part)) {
    copy_block(writer, object, *part);
    return;
  }
  const struct c_type *type = c_plain(part->field->leaf.type);
  const char *value = value_of(writer, object, part), *lvalue = part->lvalue;
  if (!with_zeros && (strcmp(value, "0") == 0 || strcmp(value, "NULL") == 0))
    return;
  if (part->field->leaf.is_const && !part->field->leaf.width)
    lvalue = call_format(writer->call, "*(%s *)&%s",
                         type->kind == C_POINTER ? "void *"
                         : type->kind == C_ENUM  ? c_plain(type->target)->name
                                                 : type->name,
                         lvalue);
  text_append_format(&writer->text, "  %s = %s;\n", lvalue, value);
}

// For a structure whose members this file cannot name.
static void fill_bytes(struct test_writer *writer, const struct call_object *object,
                       const part_vector *parts) {
  struct call *call = writer->call;
  const char *name = object->view.expression;
  size_t size = object->view.count * call->driver->shapes.at[object->view.shape].shape.size;
  while (size && !object->bytes[size - 1])
    size--;
  if (size)
    text_append_format(&writer->text, "  tine_copy(%s, %s, %zu);\n", name,
                       string_literal(call, object->bytes, size), size);
  VECTOR_EACH (part, *parts)
    if (slot_is_link(&part->field->slot))
      text_append_format(&writer->text, "  *(void **)((char *)%s + %" PRIu64 ") = %s;\n", name,
                         part->offset, value_of(writer, object, part));
}

static void fill(struct test_writer *writer, const struct call_object *object) {
  part_vector parts = call_parts(writer->call, &object->view);
  if (object->stub)
    note_stub(writer, object->stub);
  if (object->maker && !declare_pointer(writer->call, object))
    fill_bytes(writer, object, &parts);
  else
    VECTOR_EACH (part, parts)
      assign(writer, object, part, parts.count <= FEW_PARTS);
  VECTOR_FREE(parts);
}

// Gives a variable to each argument that is no scalar, and returns the call.
static const char *prepare_call(struct test_writer *writer) {
  struct call *call = writer->call;
  const struct call_object *arguments = call->objects.at;
  part_vector parts = call_parts(call, &arguments->view);
  byte_vector list = {0};
  size_t next = 0;
  VECTOR_EACH (parameter, call->driver->arguments->members) {
    const struct c_type *type = c_plain(parameter->type);
    text_append(&list, ", ", list.count ? 2 : 0);
    if (c_is_arithmetic(type) || type->kind == C_POINTER) {
      text_append_format(&list, "%s", value_of(writer, arguments, &parts.at[next++]));
      continue;
    }
    const char *declaration = declare(call, parameter->type, parameter->name);
    if (!declaration)
      writer->omission = "the type of an argument has no name";
    text_append_format(&writer->text, "  static %s;\n", declaration ? declaration : "");
    text_append_format(&list, "%s", parameter->name);
    for (; next < parts.count && parts.at[next].offset < parameter->offset + type->size; next++)
      assign(writer, arguments, &parts.at[next], true);
  }
  const char *whole = call_format(call, "%s(%s)", call->driver->signature.name,
                                  list.count ? (const char *)list.at : "");
  VECTOR_FREE(list);
  VECTOR_FREE(parts);
  return whole;
}

static void write_body(struct test_writer *writer) {
  struct call *call = writer->call;
  const struct c_type *result = call->driver->signature.type->target;
  bool returns = c_plain(result)->kind != C_VOID;
  // It is static so that what it points to is no leak.
  const char *declaration = returns ? declare(call, result, call->result) : NULL;
  if (declaration)
    text_append_format(&writer->text, "  static %s;\n", declaration);
  VECTOR_EACH (object, call->objects)
    if (object->maker)
      allocate(writer, object);
  for (size_t i = 1; i < call->objects.count; i++)
    fill(writer, &call->objects.at[i]);
  const char *expression = prepare_call(writer);
  if (returns && !declaration)
    text_append_format(&writer->text, "  static __typeof__(%s) %s;\n", expression, call->result);
  text_append_format(&writer->text, "  %s%s%s;\n", returns ? call->result : "",
                     returns ? " = " : "", expression);
  VECTOR_EACH (fact, call->facts)
    text_append_format(&writer->text, "  assert(%s);\n", fact->condition);
}

bool export_needs_real(const struct stub *stub) {
  static const char *const needed[] = {"fork",   "waitpid", "alarm",  "dprintf", "malloc",
                                       "calloc", "strcmp",  "memcpy", "memcmp"};
  for (size_t i = 0; !stub->is_callback && i < COUNT_OF(needed); i++)
    if (strcmp(stub->signature.name, needed[i]) == 0)
      return true;
  return false;
}

static const char *why_omitted(const struct call *call, const struct test_record *test) {
  const struct driver *driver = call->driver;
  if (test->outcome == OUTCOME_PARTIAL)
    return "its path was not followed to the end";
  if (test->outcome == OUTCOME_FINDING && !test->finding)
    return "it reaches a fault that was silenced";
  if (test->failed_allocation_count)
    return "it needs an allocation to fail";
  if (test_schedule(test))
    return "it needs its threads to keep to a schedule";
  if (call->others.count)
    return "the code takes inputs of its own";
  if (driver->shapes.at[driver->header.arguments].shape.is_too_large)
    return "its arguments have too many parts";
  VECTOR_EACH (stub, driver->stubs)
    if (stub->is_static &&
        !(stub->signature.file && stub->signature.file == driver->signature.file))
      return "a stub stands for a static function of another file";
  VECTOR_EACH (stub, driver->stubs)
    if (export_needs_real(stub))
      return "a stub stands for a function that this file needs to run its tests";
  return NULL;
}

void export_add_test(struct export *export, struct call *call, uint32_t number,
                     const struct test_record *test) {
  struct test_writer writer = {.export = export, .call = call, .omission = why_omitted(call, test)};
  bool is_cxx = call->driver->language == SOURCE_CXX;
  char *body = !writer.omission && is_cxx ? export_write_case(call, test, &writer.omission) : NULL;
  if (!writer.omission && !is_cxx)
    write_body(&writer);
  VECTOR_PUSH(export->tests,
              (struct exported_test){
                  number, test->finding, test->outcome == OUTCOME_EXIT ? test->exit_status : 0,
                  writer.omission || is_cxx ? body : text_take(&writer.text), writer.omission});
  VECTOR_FREE(writer.text);
}
