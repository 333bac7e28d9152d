#include "frontends/jvm/metadata.h"

#include "frontends/jvm/lower/opcodes.h"

#include <string.h>

// clang-format off
#define QUESTIONS(X) \
  X(modifiers) X(superclass) X(interfaceAt) X(elementShift) X(isUsers) X(isLambda) X(initializer) \
  X(needsInitializing) X(hasDefaults) X(outer) X(innerAt) X(subclassAt) X(isPlain) X(ownerOfKey) \
  X(memberOfKey) X(memberFlags) X(memberNumber) X(memberType) X(parameterAt) X(thrownAt) \
  X(isAnnotated) X(isSealed) X(name) X(simpleName) X(signature) X(memberName) X(descriptor) \
  X(parameterName) X(enclosing) X(literal)
// clang-format on

enum {
#define X(name) ASK_##name,
  QUESTIONS(X)
#undef X
};

enum { MISSING = UINT32_MAX, IS_ADDED = 1 << 16, ACC_SUPER = 0x20 };

uint32_t metadata_question(const char *name) {
  static const char *const names[] = {
#define X(name) #name,
      QUESTIONS(X)
#undef X
  };
  uint32_t number = 0;
  while (number < COUNT_OF(names) && strcmp(names[number], name) != 0)
    number++;
  return number;
}

static uint32_t number_of(const struct class *class) {
  return class ? class->type.number : MISSING;
}

static uint32_t number_at(struct classes *classes, const struct class *class, uint32_t index) {
  const char *name = class_text(class, &classes->names, index);
  return name ? number_of(class_named(classes, name)) : 0;
}

// Fields have the even numbers, and methods the odd ones.
static const struct member *member_at(const struct class *class, uint32_t number) {
  const member_vector *members = number % 2 ? &class->methods : &class->fields;
  return number / 2 < members->count ? &members->at[number / 2] : NULL;
}

struct nesting {
  uint32_t inner, outer, name, flags;
};

static bool next_nesting(struct reader *table, struct nesting *row) {
  row->inner = read_number(table, 2);
  row->outer = read_number(table, 2);
  row->name = read_number(table, 2);
  row->flags = read_number(table, 2);
  return !table->has_overrun;
}

static struct reader nestings_of(const struct class *class) {
  struct reader table = class_attribute(class, class->attributes, "InnerClasses");
  read_number(&table, 2);
  return table;
}

static struct nesting own_nesting(struct classes *classes, const struct class *class) {
  struct nesting row;
  for (struct reader table = nestings_of(class); next_nesting(&table, &row);)
    if (class_text(class, &classes->names, row.inner) == class->name)
      return row;
  return (struct nesting){.flags = class->flags};
}

static uint32_t inner_at(struct classes *classes, const struct class *class, uint32_t index) {
  struct nesting row;
  for (struct reader table = nestings_of(class); next_nesting(&table, &row);)
    if (class_text(class, &classes->names, row.outer) == class->name && !index--)
      return number_at(classes, class, row.inner);
  return 0;
}

static uint32_t subclass_at(struct classes *classes, const struct class *class, uint32_t index) {
  VECTOR_EACH (entry, classes->path.entries) {
    const struct class *other = classes->path.roots.at[entry->root].origin == FROM_USER
                                    ? class_of_entry(classes, entry)
                                    : NULL;
    if (other && other != class && type_is_subtype(&other->type, &class->type) && !index--)
      return other->type.number;
  }
  return 0;
}

static bool has_defaults(const struct class *class) {
  VECTOR_EACH (method, class->methods)
    if (!(method->flags & (ACC_ABSTRACT | ACC_STATIC)))
      return true;
  return false;
}

static bool is_plain(const struct class *class) {
  if (class->origin != FROM_USER)
    return !class->type.super;
  VECTOR_EACH (method, class->methods) {
    struct reader code = method_code(method).instructions, rest = code;
    while (strcmp(method->name, "<init>") == 0 && reader_has_more(&rest)) {
      enum jvm_opcode opcode = opcode_decode(code, &rest).opcode;
      if (opcode >= JVM_IALOAD && opcode != JVM_PUTFIELD && opcode != JVM_INVOKESPECIAL &&
          opcode != JVM_RETURN)
        return false;
    }
  }
  return is_plain(class_super(class));
}

static uint32_t ask_of_member(struct classes *classes, const struct member *member,
                              struct question question) {
  bool is_method = question.member % 2;
  switch (question.number) {
  case ASK_memberFlags: return member->flags | (member->is_added ? IS_ADDED : 0);
  case ASK_memberNumber: return member->number;
  case ASK_memberType:
    return number_of(class_described(classes, is_method ? descriptor_result(member->descriptor)
                                                        : member->descriptor));
  case ASK_parameterAt:
    DESCRIPTOR_EACH (type, member->descriptor)
      if (!question.index--)
        return number_of(class_described(classes, type));
    return 0;
  default: {
    struct reader thrown = class_attribute(member->home, member->attributes, "Exceptions");
    read_bytes(&thrown, 2 + 2 * (size_t)question.index);
    return number_at(classes, member->home, read_number(&thrown, 2));
  }
  }
}

uint32_t metadata_number(struct classes *classes, struct question question) {
  if (question.number == ASK_ownerOfKey || question.number == ASK_memberOfKey) {
    const struct member *method = method_keyed(classes, question.type);
    return question.number == ASK_ownerOfKey
               ? method->owner->type.number
               : 2 * (uint32_t)(method - method->owner->methods.at) + 1;
  }
  const struct class *class = class_of_type(type_numbered(&classes->types, question.type));
  if (!class)
    return 0;
  const struct member *member = member_at(class, question.member);
  classes_look_from(classes, class);
  switch (question.number) {
  case ASK_modifiers: return own_nesting(classes, class).flags & ~(uint32_t)ACC_SUPER & INT16_MAX;
  case ASK_superclass: return class->type.super ? class->type.super->number : 0;
  case ASK_interfaceAt:
    return question.member < class->type.interfaces.count
               ? class->type.interfaces.at[question.member]->number
               : 0;
  case ASK_elementShift: return class->type.element ? class->type.element->shift : 0;
  case ASK_isUsers: return class->origin == FROM_USER;
  case ASK_isLambda: return class->host != NULL;
  case ASK_initializer:
    member = method_called(classes, class, "<clinit>", "()V");
    return member ? member->number : 0;
  case ASK_needsInitializing: return class->needs_initializing;
  case ASK_hasDefaults: return has_defaults(class);
  case ASK_outer: return number_at(classes, class, own_nesting(classes, class).outer);
  case ASK_innerAt: return inner_at(classes, class, question.member);
  case ASK_subclassAt: return subclass_at(classes, class, question.member);
  case ASK_isPlain: return is_plain(class);
  case ASK_isSealed:
    return class_attribute(class, class->attributes, "PermittedSubclasses").at != NULL;
  case ASK_isAnnotated:
    return class->origin == FROM_USER &&
           class_attribute(class, member ? member->attributes : class->attributes,
                           "RuntimeVisibleAnnotations")
               .at;
  default: return member ? ask_of_member(classes, member, question) : MISSING;
  }
}

// javac keeps it only with -g.
static const char *parameter_name(struct classes *classes, const struct member *method,
                                  uint32_t index) {
  uint32_t slot = !(method->flags & ACC_STATIC);
  DESCRIPTOR_EACH (type, method->descriptor) {
    if (!index--)
      break;
    slot += 1 + (*type == 'J' || *type == 'D');
  }
  struct reader table =
      class_attribute(method->home, method_code(method).attributes, "LocalVariableTable");
  for (read_number(&table, 2); reader_has_more(&table);) {
    uint32_t start = read_number(&table, 4) >> 16, name = read_number(&table, 4) >> 16;
    if (read_number(&table, 2) == slot && !start)
      return class_text(method->home, &classes->names, name);
  }
  return NULL;
}

static const char *enclosing_text(struct classes *classes, const struct class *class,
                                  uint32_t part) {
  struct reader contents = class_attribute(class, class->attributes, "EnclosingMethod");
  uint32_t outer = read_number(&contents, 2);
  const struct constant *method =
      class_constant(class, read_number(&contents, 2), CONSTANT_NAME_AND_TYPE);
  return class_text(class, &classes->names,
                    !part       ? outer
                    : part == 1 ? method->first
                                : method->second);
}

static const char *literal_numbered(struct classes *classes, uint32_t number) {
  struct class_entry *entry = class_path_numbered(&classes->path, number);
  const struct class *class = class_owning(classes, entry) ? entry->class : NULL;
  if (class)
    VECTOR_EACH (constant, class->constants)
      if (constant->tag == CONSTANT_STRING && constant->number == number)
        return class_text(class, &classes->names, constant->first);
  return NULL;
}

const char *metadata_text(struct classes *classes, struct question question) {
  if (question.number == ASK_literal) {
    const char *text = literal_numbered(classes, question.type);
    return text ? text : "";
  }
  const struct class *class = class_of_type(type_numbered(&classes->types, question.type));
  const struct member *member = member_at(class, question.member);
  switch (question.number) {
  case ASK_name: return class_shown_name(classes, class->name);
  case ASK_simpleName: return class_text(class, &classes->names, own_nesting(classes, class).name);
  case ASK_signature:
    return class_attribute_text(member ? member->home : class, &classes->names,
                                member ? member->attributes : class->attributes, "Signature");
  case ASK_enclosing: return enclosing_text(classes, class, question.member);
  case ASK_memberName: return member->name;
  case ASK_descriptor: return member->descriptor;
  default: return parameter_name(classes, member, question.index);
  }
}
