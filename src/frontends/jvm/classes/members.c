#include "frontends/jvm/classes/classes.h"

typedef VECTOR(struct member *) candidate_vector;

struct member *member_declared(const member_vector *members, const char *name,
                               const char *descriptor) {
  VECTOR_EACH (member, *members)
    if (member->name == name && (!descriptor || member->descriptor == descriptor))
      return member;
  return NULL;
}

struct member *method_called(struct classes *classes, const struct class *class, const char *name,
                             const char *descriptor) {
  return class ? member_declared(&class->methods, names_intern(&classes->names, name),
                                 descriptor ? names_intern(&classes->names, descriptor) : NULL)
               : NULL;
}

struct member *field_resolve(const struct class *class, const char *name, const char *descriptor) {
  struct member *field = NULL;
  for (; class && !field; class = class_super(class)) {
    field = member_declared(&class->fields, name, descriptor);
    VECTOR_EACH (interface, class->type.interfaces)
      field = field ? field : field_resolve(class_of_type(*interface), name, descriptor);
  }
  return field;
}

static void list_inherited(const struct class *class, const char *name, const char *descriptor,
                           candidate_vector *candidates) {
  for (; class; class = class_super(class))
    VECTOR_EACH (interface, class->type.interfaces) {
      struct member *method =
          member_declared(&class_of_type(*interface)->methods, name, descriptor);
      if (method && !(method->flags & (ACC_PRIVATE | ACC_STATIC)))
        VECTOR_PUSH(*candidates, method);
      else
        list_inherited(class_of_type(*interface), name, descriptor, candidates);
    }
}

static bool is_most_specific(const candidate_vector *candidates, const struct member *method) {
  VECTOR_EACH (other, *candidates)
    if (*other != method && type_is_subtype(&(*other)->owner->type, &method->owner->type))
      return false;
  return true;
}

// The one default method that the class inherits. Failing that it is any, unless it must be run.
static struct member *interface_method(const struct class *class, const char *name,
                                       const char *descriptor, bool must_run) {
  candidate_vector candidates = {0};
  struct member *chosen = NULL;
  bool is_ambiguous = false;
  list_inherited(class, name, descriptor, &candidates);
  VECTOR_EACH (method, candidates)
    if (!((*method)->flags & ACC_ABSTRACT) && is_most_specific(&candidates, *method)) {
      is_ambiguous |= chosen && chosen != *method;
      chosen = *method;
    }
  if (!chosen || is_ambiguous)
    chosen = must_run || !candidates.count ? NULL : candidates.at[0];
  VECTOR_FREE(candidates);
  return chosen;
}

struct member *method_resolve(const struct class *class, const char *name, const char *descriptor) {
  struct member *method = NULL;
  for (const struct class *each = class; each && !method; each = class_super(each))
    method = member_declared(&each->methods, name, descriptor);
  return method ? method : interface_method(class, name, descriptor, false);
}

static struct member *overrider_in(const struct class *class, const struct member *method) {
  struct member *own = member_declared(&class->methods, method->name, method->descriptor);
  return own && !(own->flags & (ACC_PRIVATE | ACC_STATIC)) ? own : NULL;
}

// A method with no modifier is overridden only in its package, or through one that is.
static bool overrides(const struct member *own, const struct member *method) {
  if (method->flags & (ACC_PUBLIC | ACC_PROTECTED) ||
      classes_share_package(own->owner, method->owner))
    return true;
  for (const struct class *class = class_super(own->owner); class && class != method->owner;
       class = class_super(class)) {
    const struct member *between = overrider_in(class, method);
    if (between && overrides(own, between) && overrides(between, method))
      return true;
  }
  return false;
}

struct member *method_select(const struct class *class, struct member *method) {
  if (method->flags & ACC_PRIVATE)
    return method;
  for (const struct class *each = class; each; each = class_super(each)) {
    struct member *own = overrider_in(each, method);
    if (own && overrides(own, method))
      return own->flags & ACC_ABSTRACT ? NULL : own;
  }
  return interface_method(class, method->name, method->descriptor, true);
}

static struct member *keyed_in(const struct class *class, uint32_t key) {
  if (class)
    VECTOR_EACH (method, class->methods)
      if (method->number == key)
        return method;
  return NULL;
}

struct member *method_keyed(struct classes *classes, uint32_t key) {
  struct class_entry *entry = class_path_numbered(&classes->path, key);
  struct member *method = entry ? keyed_in(class_owning(classes, entry), key) : NULL;
  if (method || !entry || !entry->class || !entry->class->is_linked)
    return method;
  struct class *host = entry->class;
  for (size_t i = host->constants.count; i--;)
    if (host->constants.at[i].tag == CONSTANT_INVOKE_DYNAMIC && host->constants.at[i].number &&
        host->constants.at[i].number <= key)
      return keyed_in(lambda_class(classes, host, (uint32_t)i), key);
  return NULL;
}

bool member_name_read(struct classes *classes, const struct class *class, uint32_t index,
                      struct member_name *reference) {
  enum constant_tag tag = class_constant_tag(class, index);
  bool has_owner = tag >= CONSTANT_FIELD && tag <= CONSTANT_INTERFACE_METHOD;
  if (!has_owner && tag != CONSTANT_DYNAMIC && tag != CONSTANT_INVOKE_DYNAMIC)
    return false;
  const struct constant *constant = &class->constants.at[index],
                        *pair = class_constant(class, constant->second, CONSTANT_NAME_AND_TYPE);
  *reference =
      (struct member_name){has_owner ? class_text(class, &classes->names, constant->first) : "",
                           class_text(class, &classes->names, pair->first),
                           class_text(class, &classes->names, pair->second)};
  return reference->owner && reference->name && reference->descriptor &&
         (tag == CONSTANT_FIELD || tag == CONSTANT_DYNAMIC ||
          descriptor_is_methods(reference->descriptor));
}
