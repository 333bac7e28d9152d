// Classes, objects, fields and arrays. A null reference needs no test, since the engine turns the
// access through it into a call that throws.
#include "base/text.h"
#include "frontends/jvm/lower/guards.h"
#include "frontends/jvm/lower/lowering.h"
#include "ir/atomics.h"

#include <string.h>

// The driver leaves this in a field that it has yet to give a value.
enum { PROMISE = 1 };

struct class *class_needed(struct lowering *lowering, struct class *class) {
  if (!class)
    lowering_stop(lowering, lowering->classes->failure.message);
  return class;
}

struct class *class_at(struct lowering *lowering, uint32_t index) {
  const char *name = class_text(lowering->home, &lowering->classes->names, index);
  if (!name)
    lowering_refuse(lowering, "it names no class");
  return name ? class_needed(lowering, class_named(lowering->classes, name)) : NULL;
}

static operand word_of(struct lowering *lowering, struct value words, uint32_t number) {
  return program_constant(lowering->emitter.program,
                          value_pointer(words.bits + 8 * (uint64_t)number, words.tag));
}

operand table_word(struct lowering *lowering, uint32_t number) {
  return word_of(lowering, lowering->linkage->tables, number);
}

operand type_of(struct lowering *lowering, operand reference) {
  return emit_load(&lowering->emitter, 32, reference, HEADER_TYPE);
}

// A class's own code, and its subclasses', runs only once its initialisation has begun.
void lower_initialization(struct lowering *lowering, const struct class *class) {
  struct emitter *emitter = &lowering->emitter;
  const struct class *own = lowering->method->owner;
  while (own && own != class)
    own = class_super(own);
  if (own || !class->needs_initializing)
    return;
  linkage_note_initialized(lowering->linkage, class);
  hide(lowering, true);
  operand state = emit_load(emitter, 32, table_word(lowering, class->type.number + WORD_STATE), 0);
  label end = emit_if(emitter, OP_BRANCH_EQ, 32, state, 0);
  push_integer(lowering, class->type.number);
  CALL_HELPER(lowering, "Types", "initialize");
  emit_place(emitter, end);
  hide(lowering, false);
}

void lower_new(struct lowering *lowering, struct class *class) {
  struct emitter *emitter = &lowering->emitter;
  if (class->flags & (ACC_ABSTRACT | ACC_INTERFACE))
    lowering_refuse(lowering, "it makes an object of an abstract class");
  lower_initialization(lowering, class);
  linkage_note_made(lowering->linkage, class);
  push_nonnull(lowering, emit_builtin(emitter, "new_object", 64,
                                      ARGUMENTS({emit_number(emitter, class->type.number), 32})));
}

void lower_new_array(struct lowering *lowering, struct class *array, unsigned dimensions) {
  if (!class_needed(lowering, array))
    return;
  if (!dimensions || dimensions > array->type.number / ONE_DIMENSION) {
    lowering_refuse(lowering, "it makes an array with too many lengths");
    return;
  }
  linkage_note_made(lowering->linkage, array);
  if (dimensions > 1) {
    char *descriptor = xformat("(%.*s)V", (int)dimensions, "IIIIIIIIIIIIIII");
    lower_packing(lowering, descriptor);
    free(descriptor);
  }
  push_integer(lowering, array->type.number);
  CALL_HELPER(lowering, "Elements", dimensions > 1 ? "newNestedArray" : "newArray");
  VECTOR_LAST(lowering->stack).is_nonnull = true;
}

// Tine's own casts only tell javac what a reference is.
void lower_cast(struct lowering *lowering, const struct class *class) {
  if (lowering->home->origin == FROM_TINE || !class->type.super)
    return;
  struct item item = pop_item(lowering, 64);
  VECTOR_PUSH(lowering->stack, item);
  VECTOR_PUSH(lowering->stack, item);
  push_integer(lowering, class->type.number);
  CALL_HELPER(lowering, "Types", "checkCast");
}

static unsigned stored_width(char kind) {
  return strchr("ZB", kind) ? 8 : strchr("CS", kind) ? 16 : kind_width(kind);
}

struct slot {
  operand pointer;
  uint32_t offset;
  char kind;
  bool is_volatile, is_unguarded, may_be_null;
};

// After the load or the store.
static void mark_access(struct lowering *lowering, struct slot slot, enum atomicity atomicity) {
  struct instruction *access = &VECTOR_LAST(lowering->emitter.program->code);
  access->extra = slot.is_volatile ? (uint16_t)(atomicity | __ATOMIC_SEQ_CST << ATOMICITY_BITS) : 0;
  access->flags = slot.is_unguarded ? FLAG_UNGUARDED : 0;
  if (slot.may_be_null)
    may_throw(lowering);
}

static operand load_slot(struct lowering *lowering, struct slot slot) {
  struct emitter *emitter = &lowering->emitter;
  operand value = emit_load(emitter, stored_width(slot.kind), slot.pointer, slot.offset);
  mark_access(lowering, slot, ATOMIC_READ);
  return emit_resize(emitter, value, stored_width(slot.kind), kind_width(slot.kind),
                     slot.kind == 'B' || slot.kind == 'S');
}

static void store_slot(struct lowering *lowering, struct slot slot, operand value) {
  struct emitter *emitter = &lowering->emitter;
  unsigned width = stored_width(slot.kind);
  emit_store(emitter, width, slot.pointer, slot.offset,
             emit_resize(emitter, value, kind_width(slot.kind), width, false));
  mark_access(lowering, slot, ATOMIC_WRITE);
}

static void keep_promise(struct lowering *lowering, struct slot slot, operand value) {
  struct emitter *emitter = &lowering->emitter;
  hide(lowering, true);
  label end = emit_if(emitter, OP_BRANCH_EQ, 64, value, PROMISE);
  push(lowering, 'L', slot.pointer);
  push_integer(lowering, slot.offset);
  call_named(lowering, "tine/driver/Promises", "keep", NULL);
  emit_move(emitter, 64, value, pop(lowering, 'L'));
  emit_place(emitter, end);
  hide(lowering, false);
}

// A model's `get$NAME` stands in for the JDK's own reads of that field.
static struct member *getter_of(struct lowering *lowering, const struct member *field) {
  if (lowering->home->origin != FROM_JDK || !field->owner->has_getters)
    return NULL;
  char *name = xformat("get$%s", field->name);
  struct member *getter = method_called(lowering->classes, field->owner, name, NULL);
  free(name);
  return getter;
}

// No code sets such a field.
static bool lower_constant_field(struct lowering *lowering, const struct member *field) {
  struct reader value = class_attribute(field->home, field->attributes, "ConstantValue");
  struct class *home = lowering->home;
  if (!value.at)
    return false;
  lowering->home = field->home;
  lower_constant(lowering, read_number(&value, 2));
  lowering->home = home;
  return true;
}

void lower_field(struct lowering *lowering, enum jvm_opcode opcode, struct member *field) {
  bool stores = opcode == JVM_PUTSTATIC || opcode == JVM_PUTFIELD;
  struct slot slot = {.kind = *field->descriptor,
                      .is_volatile = field_is_ordered(field),
                      .is_unguarded = field_is_unguarded(field)};
  struct member *getter = stores ? NULL : getter_of(lowering, field);
  if (getter) {
    call_method(lowering, getter, false);
    return;
  }
  if (field->flags & ACC_STATIC)
    lower_initialization(lowering, field->owner);
  if (opcode == JVM_GETSTATIC && lower_constant_field(lowering, field))
    return;
  operand value = stores ? pop(lowering, slot.kind) : 0;
  if (field->flags & ACC_STATIC) {
    slot.pointer = word_of(lowering, lowering->linkage->statics, field->number);
  } else {
    struct item object = pop_item(lowering, 64);
    slot.pointer = object.value;
    slot.offset = field->number;
    slot.may_be_null = !object.is_nonnull;
  }
  if (stores) {
    store_slot(lowering, slot, value);
    return;
  }
  value = load_slot(lowering, slot);
  if (lowering->linkage->task->kind == ENTRY_FUNCTION && field->owner->origin == FROM_USER &&
      descriptor_is_reference(field->descriptor) && !(field->flags & (ACC_STATIC | ACC_FINAL)))
    keep_promise(lowering, slot, value);
  push(lowering, slot.kind, value);
}

static void check_index(struct lowering *lowering, operand array, operand index) {
  struct emitter *emitter = &lowering->emitter;
  operand length = emit_load(emitter, 32, array, HEADER_LENGTH);
  may_throw(lowering);
  hide(lowering, true);
  label inside = emit_label(emitter), outside = emit_label(emitter);
  emit_branch(emitter, OP_BRANCH_ULT, 32, index, length, inside, outside);
  emit_place(emitter, outside);
  push(lowering, 'I', index);
  push(lowering, 'I', length);
  CALL_HELPER(lowering, "Failures", "arrayIndex");
  never_returns(lowering);
  emit_place(emitter, inside);
  hide(lowering, false);
}

void lower_element(struct lowering *lowering, char kind, bool stores) {
  struct emitter *emitter = &lowering->emitter;
  operand value = stores ? pop(lowering, kind) : 0, index = pop(lowering, 'I'),
          array = pop(lowering, 'L');
  check_index(lowering, array, index);
  if (stores && kind == 'L' && !operand_is_constant(value) && lowering->home->origin != FROM_TINE) {
    push(lowering, 'L', array);
    push(lowering, 'L', value);
    CALL_HELPER(lowering, "Elements", "checkStore");
  }
  struct slot slot = {.pointer = emit_element(emitter, array, index, stored_width(kind) / 8),
                      .offset = HEADER_BYTES,
                      .kind = kind,
                      .is_unguarded = class_is_unguarded(lowering->method->owner)};
  if (stores)
    store_slot(lowering, slot, value);
  else
    push(lowering, kind, load_slot(lowering, slot));
}
