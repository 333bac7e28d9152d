// Turns types into shapes and slots. Only types that an input or the result can have get a shape.
#include "frontends/llvm/driver/planner.h"

#include "base/text.h"
#include "term/node.h"

#include <string.h>

enum {
  MAX_LEAVES = 8192,
  MAX_DEPTH = 200,
  MAX_ELEMENTS = 4096,
  PARAMETER_GRAIN = 16, // so that a call can load a whole register from any parameter
  LEAST_FLAGS = 3,
};

bool driver_check_options(const struct driver_options *options, struct error *error) {
  if (options->floats != FLOATS_BITS && !options->compares)
    return fail(error, "--float says how two versions are compared, so it is for 'tine diff'");
  if (!driver_is_wanted(options))
    return !options->pointers.count ||
           fail(error, "--pointer describes the inputs of --function or --stub; give one of them");
  if (options->function && !*options->function)
    return fail(error, "--function needs the name of a function");
  if (!options->depth || options->depth > MAX_DEPTH)
    return fail(error, "--pointer-depth must be from 1 to %d", MAX_DEPTH);
  if (options->max_elements > MAX_ELEMENTS)
    return fail(error, "--max-elements must be at most %d", MAX_ELEMENTS);
  VECTOR_EACH (option, options->pointers)
    if (!strchr(*option, '='))
      return fail(error, "--pointer %s lacks '='; write it as in 'data=size'", *option);
  return true;
}

// Its fields are planned later.
static uint32_t shape_of(struct planner *planner, const struct c_type *type) {
  struct driver *driver = planner->driver;
  uint64_t *number = map_slot(&planner->shapes, (uintptr_t)c_plain(type));
  if (!*number) {
    VECTOR_PUSH(driver->shapes, (struct shape_plan){.type = c_plain(type)});
    *number = driver->shapes.count;
  }
  return (uint32_t)*number - 1;
}

bool driver_has_stub(const struct driver *driver, const char *name) {
  VECTOR_EACH (stub, driver->stubs)
    if (strcmp(stub->signature.name, name) == 0)
      return true;
  return false;
}

static void plan_stub(struct planner *planner, struct stub *stub) {
  struct driver *driver = planner->driver;
  stub->input =
      names_adopt(&driver->types.names,
                  stub->parameter ? xformat("%s(%u)", driver->stubs.at[stub->owner].signature.name,
                                            stub->parameter)
                                  : xformat("%s()", stub->signature.name));
  stub->shape = shape_of(planner, stub->result);
}

static uint32_t callback_of(struct planner *planner, const struct c_leaf *leaf,
                            const struct c_type *function) {
  struct driver *driver = planner->driver;
  uint64_t key = leaf->member ? (uintptr_t)leaf->member : (uintptr_t)function;
  if (!map_find(&planner->callbacks, key)) {
    const char *stem = leaf->member ? leaf->member->name : "callback", *name = stem;
    for (unsigned i = 2; driver_has_stub(driver, name); i++)
      name = names_adopt(&driver->types.names, xformat("%s%u", stem, i));
    struct stub stub = {.signature = {.name = name, .type = function},
                        .result = function->target,
                        .is_callback = true};
    plan_stub(planner, &stub);
    VECTOR_PUSH(driver->stubs, stub);
    map_put(&planner->callbacks, key, driver->stubs.count);
  }
  return (uint32_t)map_get(&planner->callbacks, key) - 1;
}

static struct driver_bits bits_at(uint64_t offset, const struct c_type *type, uint32_t shift,
                                  uint32_t width) {
  uint32_t size = (uint32_t)c_plain(type)->size;
  return width ? (struct driver_bits){(uint32_t)offset, (shift + width + 7) / 8, shift, width}
               : (struct driver_bits){(uint32_t)offset, size, 0, 8 * size};
}

static struct driver_bits bits_of_sibling(const struct c_leaf *leaf,
                                          const struct c_member *sibling) {
  return bits_at(leaf->offset - leaf->member->offset + sibling->offset, sibling->type,
                 sibling->shift, sibling->width);
}

static uint32_t flags_of(const struct planner *planner, const struct c_leaf *leaf,
                         enum slot_kind kind) {
  const struct driver *driver = planner->driver;
  uint32_t flags = c_qualifiers(leaf->type) & C_RESTRICT ? SLOT_RESTRICT : 0;
  enum c_container container = leaf->holder ? leaf->holder->container : C_NO_CONTAINER;
  if (container)
    return SLOT_NEVER_NULL | SLOT_RESTRICT |
           (container == C_STRING   ? SLOT_OF_STRING
            : container == C_VECTOR ? SLOT_OF_VECTOR
                                    : 0);
  if (c_plain(leaf->type)->is_reference)
    return flags | SLOT_NEVER_NULL | (driver->options->aliases == ALIASES_ALL ? 0 : SLOT_RESTRICT);
  if (leaf->holder && leaf->holder == driver->arguments &&
      driver->uses.at[leaf->member - leaf->holder->members.at].is_never_null)
    return flags | SLOT_NEVER_NULL;
  enum driver_nulls nulls = driver->options->nulls;
  return nulls == NULLS_ALL || (nulls == NULLS_LIKELY && kind == SLOT_OBJECT)
             ? flags | SLOT_NULL_UNASKED
             : flags;
}

static void allow_long(const struct planner *planner, struct driver_slot *slot) {
  slot->first_value = planner->first_long;
  slot->value_count = planner->long_count;
}

static void plan_link(struct planner *planner, struct field *field, bool is_input) {
  const struct c_leaf *leaf = &field->leaf;
  struct role role = role_of(planner, leaf->holder, leaf->member, leaf->type);
  const struct c_type *element = c_plain(role.element);
  struct driver_slot *slot = &field->slot;
  field->element = role.element;
  slot->kind = role.kind;
  slot->flags = flags_of(planner, leaf, role.kind);
  slot->count = (uint32_t)role.count;
  if (role.kind == SLOT_FUNCTION)
    slot->target = is_input ? callback_of(planner, leaf, element) : 0;
  else if (role.kind != SLOT_STREAM)
    slot->target = shape_of(planner, element->size ? element : planner->byte);
  if (role.kind == SLOT_STRING)
    allow_long(planner, slot);
  if (role.length)
    slot->length = bits_of_sibling(leaf, role.length);
  if (is_input && !c_plain(leaf->type)->is_reference && !(leaf->holder && leaf->holder->container))
    assume_role(planner, leaf, &role);
}

static void plan_integer(struct planner *planner, struct field *field, bool is_input) {
  const struct c_leaf *leaf = &field->leaf;
  struct driver_slot *slot = &field->slot;
  const struct c_member *room = NULL;
  bool is_length = false, may_be_long = true;
  VECTOR_EACH (member, leaf->holder->members) {
    if (c_plain(member->type)->kind != C_POINTER)
      continue;
    struct role role = role_of(planner, leaf->holder, member, member->type);
    if (role.length == leaf->member) {
      is_length = true;
      may_be_long &= c_plain(role.element)->kind == C_INTEGER || !c_plain(role.element)->size;
    } else if (role.length && role_is_bounded(leaf->member, member, role.length)) {
      room = role.length;
    }
  }
  if (is_length || (role_is_length(leaf->member) && c_has_flexible_array(leaf->holder))) {
    slot->kind = SLOT_LENGTH;
    if (is_length && may_be_long)
      allow_long(planner, slot);
  } else if (room) {
    slot->kind = SLOT_BOUNDED;
    slot->length = bits_of_sibling(leaf, room);
    if (is_input)
      assume_bounded(planner, leaf, room);
  }
}

static void add_value(struct driver *driver, struct driver_slot *slot, uint64_t value) {
  if (!slot->value_count++)
    slot->first_value = (uint32_t)driver->values.count;
  VECTOR_PUSH(driver->values, value & width_mask((unsigned)min_u64(slot->bits.width, 64)));
}

static void plan_enum(struct driver *driver, const struct c_type *type, struct driver_slot *slot) {
  uint64_t all = 0;
  bool are_flags = true;
  VECTOR_EACH (item, type->enumerators) {
    all |= item->value;
    are_flags &= !(item->value & (item->value - 1));
  }
  slot->kind = are_flags && __builtin_popcountll(all) >= LEAST_FLAGS ? SLOT_MASK : SLOT_ENUM;
  if (slot->kind == SLOT_MASK)
    add_value(driver, slot, all);
  else
    VECTOR_EACH (item, type->enumerators)
      add_value(driver, slot, item->value);
}

static struct field plan_field(struct planner *planner, struct c_leaf leaf, bool is_input) {
  const struct c_type *type = c_plain(leaf.type);
  struct field field = {.leaf = leaf,
                        .slot = {.bits = bits_at(leaf.offset, type, leaf.shift, leaf.width),
                                 .count = (uint32_t)max_u64(leaf.count, 1)}};
  if (type->kind == C_POINTER) {
    plan_link(planner, &field, is_input);
  } else if (type->kind == C_BOOLEAN) {
    field.slot.kind = SLOT_MASK;
    add_value(planner->driver, &field.slot, 1);
  } else if (type->kind == C_ENUM && type->enumerators.count) {
    plan_enum(planner->driver, type, &field.slot);
  } else if (type->is_character && leaf.count > 1) {
    field.slot.kind = SLOT_TEXT;
  } else if (type->kind == C_INTEGER && leaf.holder && !leaf.count) {
    plan_integer(planner, &field, is_input);
  }
  if (is_input) {
    planner->kinds |= type->kind == C_BOOLEAN ? 0 : 1U << field.slot.kind;
    planner->has_flexible |= leaf.is_flexible;
  }
  return field;
}

// Adds a slot for each place in the type, which is in a union, where some member has a pointer.
static void add_union_words(struct planner *planner, const struct c_type *type, uint64_t offset,
                            struct map *added) {
  type = c_plain(type);
  if (type->kind == C_POINTER && !(*map_slot(added, offset + 1))++)
    VECTOR_PUSH(planner->driver->slots,
                (struct driver_slot){SLOT_UNION_WORD, .bits = bits_at(offset, type, 0, 0)});
  if (type->kind == C_ARRAY && !c_is_arithmetic(type->target))
    for (uint64_t i = 0; i < type->count; i++)
      add_union_words(planner, type->target, offset + i * c_plain(type->target)->size, added);
  VECTOR_EACH (member, type->members)
    add_union_words(planner, member->type, offset + member->offset, added);
}

static void refuse_if_opaque(struct planner *planner, const struct c_type *type) {
  const struct driver *driver = planner->driver;
  const struct c_type *opaque = c_holds_opaque(type);
  if (!opaque || planner->failed)
    return;
  const char *name = opaque->name ? opaque->name : "class";
  name += text_starts_with(name, "struct ") ? strlen("struct ") : 0;
  planner->failed = true;
  fail(planner->error, "a generated driver cannot %s a %.*s, so %s needs a harness",
       driver->options->compares ? "make or compare" : "make", (int)strcspn(name, "<"), name,
       driver->signature.name ? driver->signature.name : "the stub");
}

static void plan_shape(struct planner *planner, size_t number, bool is_input) {
  struct driver *driver = planner->driver;
  struct shape_plan plan = driver->shapes.at[number];
  c_leaf_vector leaves = {0};
  struct map union_words = {0};
  if (is_input || driver->options->compares)
    refuse_if_opaque(planner, plan.type);
  uint64_t flexible = plan.type == driver->arguments ? 0 : driver->options->max_elements;
  uint64_t size = c_leaves(&driver->types, plan.type, flexible, MAX_LEAVES, &leaves);
  plan.shape = (struct driver_shape){.size = (uint32_t)size,
                                     .first_slot = (uint32_t)driver->slots.count,
                                     .is_linked = planner_is_linked(planner, plan.type),
                                     .is_too_large = size > INT32_MAX};
  if (plan.shape.is_too_large) {
    plan.shape.size = (uint32_t)min_u64(plan.type->size, INT32_MAX);
    leaves.count = 0;
  }
  planner->has_linked |= is_input && plan.shape.is_linked;
  VECTOR_EACH (leaf, leaves) {
    struct field field = plan_field(planner, *leaf, is_input);
    VECTOR_PUSH(plan.fields, field);
    if (field.slot.kind)
      VECTOR_PUSH(driver->slots, field.slot);
    if (c_plain(leaf->type)->kind == C_UNION)
      add_union_words(planner, leaf->type, leaf->offset, &union_words);
  }
  plan.shape.slot_count = (uint32_t)driver->slots.count - plan.shape.first_slot;
  driver->shapes.at[number] = plan;
  map_free(&union_words);
  VECTOR_FREE(leaves);
}

static void gather_parameters(struct driver *driver) {
  struct c_type *arguments = c_types_add(&driver->types, (struct c_type){.kind = C_STRUCT});
  const struct c_type *function = driver->signature.type;
  for (size_t i = 0; function && i < function->members.count; i++) {
    struct c_member member = function->members.at[i];
    member.offset = arguments->size;
    arguments->size += (c_plain(member.type)->size / PARAMETER_GRAIN + 1) * PARAMETER_GRAIN;
    VECTOR_PUSH(arguments->members, member);
  }
  driver->arguments = arguments;
}

// A length that just fills one of the code's arrays, and the next, find most overflows of it.
static void choose_long_lengths(struct planner *planner) {
  struct driver *driver = planner->driver;
  uint64_t longest = driver->options->max_elements;
  planner->first_long = (uint32_t)driver->values.count;
  VECTOR_EACH (size, driver->buffer_sizes)
    for (uint64_t length = max_u64(*size, longest + 1); length <= *size + 1; length++)
      VECTOR_PUSH(driver->values, longest = length);
  planner->long_count = (uint32_t)driver->values.count - planner->first_long;
}

static void plan_stub_arguments(struct planner *planner) {
  struct driver *driver = planner->driver;
  struct comparison *comparison = &driver->comparison;
  for (enum plain_type plain = 0; plain < PLAIN_TYPE_COUNT; plain++)
    comparison->plain_shapes[plain] = shape_of(planner, driver_plain_type(driver, plain));
  VECTOR_EACH (stub, driver->stubs) {
    stub->first_parameter = (uint32_t)comparison->parameter_shapes.count;
    if (stub_has_scalar_parameters(stub))
      VECTOR_EACH (parameter, stub->signature.type->members)
        VECTOR_PUSH(comparison->parameter_shapes, shape_of(planner, parameter->type));
  }
}

static void plan_all(struct planner *planner) {
  struct driver *driver = planner->driver;
  const struct driver_options *options = driver->options;
  gather_parameters(driver);
  choose_long_lengths(planner);
  driver->header =
      (struct driver_header){.depth = (uint32_t)options->depth,
                             .max_elements = (uint32_t)options->max_elements,
                             .aliases = options->aliases,
                             .parameter_count = (uint32_t)driver->arguments->members.count,
                             .arguments = shape_of(planner, driver->arguments)};
  VECTOR_EACH (stub, driver->stubs)
    plan_stub(planner, stub);
  size_t planned = 0;
  for (; planned < driver->shapes.count; planned++)
    plan_shape(planner, planned, true);
  assume_the_rest(planner);
  if (options->compares && driver->stubs.count)
    plan_stub_arguments(planner);
  for (; planned < driver->shapes.count; planned++)
    plan_shape(planner, planned, false);
  if (!driver->signature.type)
    return;
  driver->result = shape_of(planner, driver->signature.type->target);
  for (size_t i = 0; i < driver->comparison.variables.count; i++)
    driver->comparison.variables.at[i].shape = shape_of(planner, driver->comparison.elements.at[i]);
  for (; planned < driver->shapes.count; planned++)
    plan_shape(planner, planned, false);
  driver->header.result_size = driver->shapes.at[driver->result].shape.size + PARAMETER_GRAIN;
}

bool driver_plan(struct driver *driver, struct error *error) {
  struct planner planner = {
      .driver = driver,
      .byte = c_types_add(&driver->types, (struct c_type){C_INTEGER, "unsigned char", .size = 1}),
      .error = error};
  plan_all(&planner);
  bool ok = !planner.failed;
  for (size_t i = 0; ok && i < driver->options->pointers.count; i++)
    ok = map_find(&planner.obeyed, i + 1) ||
         fail(error, "--pointer %s names no pointer among the parameters or in their structures",
              driver->options->pointers.at[i]);
  map_free(&planner.shapes);
  map_free(&planner.callbacks);
  map_free(&planner.linked);
  map_free(&planner.obeyed);
  map_free(&planner.described);
  return ok;
}

void driver_free(struct driver *driver) {
  VECTOR_EACH (plan, driver->shapes)
    VECTOR_FREE(plan->fields);
  VECTOR_FREE(driver->shapes);
  VECTOR_FREE(driver->uses);
  VECTOR_FREE(driver->spelled_parameters);
  VECTOR_FREE(driver->buffer_sizes);
  VECTOR_FREE(driver->stubs);
  VECTOR_FREE(driver->slots);
  VECTOR_FREE(driver->values);
  VECTOR_FREE(driver->comparison.shapes);
  VECTOR_FREE(driver->comparison.fields);
  VECTOR_FREE(driver->comparison.variables);
  VECTOR_FREE(driver->comparison.elements);
  VECTOR_FREE(driver->comparison.left_out);
  VECTOR_FREE(driver->comparison.names);
  VECTOR_FREE(driver->comparison.parameter_shapes);
  VECTOR_FREE(driver->comparison.stub_names);
  VECTOR_FREE(driver->assumptions);
  c_types_free(&driver->types);
}
