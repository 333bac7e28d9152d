// Plans how the results of two versions are compared, and says what is not.
#include "frontends/llvm/driver/driver.h"

#include "base/text.h"

#include <string.h>

enum { LONG_DOUBLE_WIDTH = 80, MOST_LISTED = 8 };

static bool members_match(const struct c_member *a, const struct c_member *b, struct map *assumed);

// `assumed` holds the pairs that are being compared, since types may be recursive.
static bool types_match(const struct c_type *a, const struct c_type *b, struct map *assumed) {
  a = c_plain(a);
  b = c_plain(b);
  if (a == b || (*map_slot(assumed, hash_u64((uintptr_t)a) + (uintptr_t)b))++)
    return true;
  if (a->kind != b->kind)
    return false;
  if (a->is_incomplete || b->is_incomplete)
    return true;
  if (a->size != b->size || a->count != b->count || a->is_signed != b->is_signed ||
      a->members.count != b->members.count)
    return false;
  for (size_t i = 0; i < a->members.count; i++)
    if (!members_match(&a->members.at[i], &b->members.at[i], assumed))
      return false;
  return !a->target || !b->target || types_match(a->target, b->target, assumed);
}

static bool members_match(const struct c_member *a, const struct c_member *b, struct map *assumed) {
  return a->offset == b->offset && a->shift == b->shift && a->width == b->width &&
         types_match(a->type, b->type, assumed);
}

bool driver_types_match(const struct c_type *old, const struct c_type *new) {
  struct map assumed = {0};
  bool match = types_match(old, new, &assumed);
  map_free(&assumed);
  return match;
}

static uint32_t add_name(struct comparison *comparison, const char *name) {
  if (!comparison->names.count)
    text_append(&comparison->names, "", 1);
  uint32_t start = (uint32_t)comparison->names.count;
  text_append(&comparison->names, name, strlen(name) + 1);
  return start;
}

// Whether it only names threads or places in the code, which are never the same in two versions.
static bool is_handle(const struct c_type *type) {
  static const char *const names[] = {"pthread_t", "thrd_t", "struct __jmp_buf_tag"};
  for (; type; type = type->kind == C_ALIAS || type->kind == C_ARRAY ? type->target : NULL)
    for (size_t i = 0; type->name && i < COUNT_OF(names); i++)
      if (!strcmp(type->name, names[i]))
        return true;
  return false;
}

// An array of numbers is one field. Any other is taken by elements, so that its shape stays small.
bool driver_compare_variable(struct driver *driver, const char *name, const struct c_type *type) {
  struct comparison *comparison = &driver->comparison;
  if (is_handle(type) || c_holds_opaque(type) || c_has_flexible_array(type) ||
      c_plain(type)->size > INT32_MAX)
    return false;
  type = c_plain(type);
  bool is_array = type->kind == C_ARRAY && !c_is_arithmetic(type->target);
  VECTOR_PUSH(comparison->elements, is_array ? type->target : type);
  VECTOR_PUSH(comparison->variables, (struct diff_variable){.name = add_name(comparison, name),
                                                            .size = (uint32_t)type->size,
                                                            .is_array = is_array});
  return true;
}

bool stub_has_scalar_parameters(const struct stub *stub) {
  if (!stub->signature.type)
    return false;
  VECTOR_EACH (parameter, stub->signature.type->members) {
    const struct c_type *type = c_plain(parameter->type);
    if (type->kind != C_POINTER && !(c_is_arithmetic(type) && type->size <= sizeof(uint64_t)))
      return false;
  }
  return true;
}

const struct c_type *driver_plain_type(struct driver *driver, enum plain_type plain) {
  struct c_types *types = &driver->types;
  struct c_type pointer = {C_POINTER, .size = driver->pointer_bytes};
  switch (plain) {
  case PLAIN_INT:
    return c_types_add(types, (struct c_type){C_INTEGER, "int", 4, .is_signed = true});
  case PLAIN_DOUBLE: return c_types_add(types, (struct c_type){C_REAL, "double", .size = 8});
  case PLAIN_POINTER:
    pointer.target = c_types_add(types, (struct c_type){C_VOID, .name = "void"});
    return c_types_add(types, pointer);
  case PLAIN_STRING:
    pointer.target = c_types_add(
        types, (struct c_type){C_INTEGER, "char", 1, .is_signed = true, .is_character = true});
    return c_types_add(types, pointer);
  default: return c_types_add(types, (struct c_type){C_BYTES, .size = PLAIN_BYTES_SIZE});
  }
}

// A function that can tell a length may return bytes that go on after a NUL.
static bool may_tell_length(const struct driver *driver) {
  VECTOR_EACH (parameter, driver->arguments->members) {
    const struct c_type *type = c_plain(parameter->type);
    if (type->kind == C_POINTER && c_plain(type->target)->kind == C_INTEGER &&
        c_plain(type->target)->size > 1 && !(c_qualifiers(type->target) & C_CONST))
      return true;
  }
  return false;
}

static void plan_pointer(const struct driver *driver, const struct field *from,
                         struct diff_field *field) {
  const struct driver_slot *slot = &from->slot;
  bool is_string = slot->kind != SLOT_ARRAY && slot->kind != SLOT_FIXED &&
                   c_plain(from->element)->is_character &&
                   (slot_is_string(slot) || c_plain(from->element)->is_signed);
  field->target = slot->target;
  field->is_text = is_string;
  if (slot->flags & SLOT_OWNS)
    field->kind = slot->flags & SLOT_OF_STRING ? VALUE_CHARACTERS : VALUE_ITEMS;
  else if (slot->kind == SLOT_FUNCTION || slot->kind == SLOT_STREAM || is_handle(from->element))
    field->kind = VALUE_ADDRESS;
  else if (is_string && !may_tell_length(driver))
    field->kind = VALUE_STRING;
  else
    field->kind = VALUE_POINTER;
  if (!c_plain(from->element)->size || driver->shapes.at[slot->target].shape.is_too_large)
    field->target = driver->comparison.header.bytes;
}

static struct diff_field untyped_field(uint32_t offset, uint64_t size, uint32_t name) {
  return (struct diff_field){
      VALUE_BYTES, {offset, 1, 0, 8}, size > 1 ? (uint32_t)size : 0, .name = name};
}

static struct diff_field plan_field(struct driver *driver, const struct field *from) {
  const struct c_type *type = c_plain(from->leaf.type);
  struct diff_field field = {.bits = from->slot.bits,
                             .count = (uint32_t)from->leaf.count,
                             .name = add_name(&driver->comparison, from->leaf.path)};
  if (type->kind == C_POINTER) {
    plan_pointer(driver, from, &field);
  } else if (from->leaf.holder && from->leaf.holder->container == C_VECTOR) {
    field.kind = VALUE_ITEM_BYTES;
  } else if (type->kind == C_REAL && (type->size == 4 || type->size == 8 || type->size == 12 ||
                                      (type->name && !strcmp(type->name, "long double")))) {
    field.kind = driver->options->floats == FLOATS_REAL ? VALUE_REAL : VALUE_FLOAT;
    field.bits.width = (uint32_t)min_u64(field.bits.width, LONG_DOUBLE_WIDTH);
  } else if (c_is_arithmetic(type) && type->kind != C_REAL && field.bits.size <= sizeof(uint64_t)) {
    field.kind = type->is_signed ? VALUE_SIGNED : VALUE_UNSIGNED;
  } else {
    uint64_t size = field.bits.size * max_u64(from->leaf.count, 1);
    field = untyped_field(field.bits.offset, size, field.name);
  }
  return field;
}

static void plan_shapes(struct driver *driver) {
  struct comparison *comparison = &driver->comparison;
  comparison->header = (struct diff_header){driver->result, (uint32_t)driver->shapes.count,
                                            driver->options->floats == FLOATS_REAL,
                                            (uint32_t)comparison->variables.count};
  add_name(comparison, "");
  VECTOR_EACH (plan, driver->shapes) {
    uint32_t first = (uint32_t)comparison->fields.count;
    VECTOR_EACH (field, plan->fields)
      if (field->slot.bits.size && !is_handle(field->leaf.type) && !is_handle(field->leaf.holder))
        VECTOR_PUSH(comparison->fields, plan_field(driver, field));
    if (plan->shape.is_too_large)
      VECTOR_PUSH(comparison->fields, untyped_field(0, plan->shape.size, 0));
    VECTOR_PUSH(comparison->shapes, (struct diff_shape){plan->shape.size, first,
                                                        (uint32_t)comparison->fields.count - first,
                                                        c_has_flexible_array(plan->type)});
  }
  VECTOR_PUSH(comparison->shapes, (struct diff_shape){1, (uint32_t)comparison->fields.count, 1, 0});
  VECTOR_PUSH(comparison->fields, untyped_field(0, 1, 0));
}

static bool has_field(const struct comparison *comparison, enum value_kind kind) {
  VECTOR_EACH (field, comparison->fields)
    if (field->kind == kind)
      return true;
  return false;
}

static void assume_left_out(struct driver *driver) {
  const string_vector *names = &driver->comparison.left_out;
  byte_vector text = {0};
  text_append_format(&text, "these static variables are not compared: ");
  for (size_t i = 0; i < names->count && i < MOST_LISTED; i++)
    text_append_format(&text, "%s%s", i ? ", " : "", names->at[i]);
  if (names->count > MOST_LISTED)
    text_append_format(&text, " and %zu more", names->count - MOST_LISTED);
  VECTOR_PUSH(driver->assumptions, names_adopt(&driver->types.names, text_take(&text)));
}

static void assume_comparison(struct driver *driver) {
  const struct comparison *comparison = &driver->comparison;
  string_vector *all = &driver->assumptions;
  if (!driver->signature.type) {
    VECTOR_PUSH(*all, "only output and the exit status are compared, and not files");
  } else {
    VECTOR_PUSH(*all, "only the result, changed static variables, what those and the arguments "
                      "lead to, output and the exit status are compared, and not errno or files");
    if (comparison->left_out.count)
      assume_left_out(driver);
    if (comparison->has_exit_handlers)
      VECTOR_PUSH(*all, "memory is compared only after destructors and atexit functions have run");
    VECTOR_PUSH(*all, "what the old version leaves uninitialised or dangling is not compared");
  }
  if (has_field(comparison, VALUE_STRING))
    VECTOR_PUSH(*all, "a string that is no input is compared up to its NUL");
  if (has_field(comparison, VALUE_FLOAT))
    VECTOR_PUSH(*all, "floating point is compared bit for bit, except that all NaNs are alike");
  if (comparison->header.is_real)
    VECTOR_PUSH(*all,
                "floating-point inputs are finite, and arithmetic on them is exact, along the "
                "branches that rounded arithmetic can take");
  if (driver->stubs.count)
    VECTOR_PUSH(
        *all,
        "the nth call of a stub gives both versions the same; it reads no further than a string's "
        "NUL or a size_t that follows a pointer, and only one element from inside an array");
}

void driver_plan_comparison(struct driver *driver) {
  plan_shapes(driver);
  VECTOR_EACH (stub, driver->stubs)
    VECTOR_PUSH(driver->comparison.stub_names, add_name(&driver->comparison, stub->signature.name));
  assume_comparison(driver);
}
