// A model is a class of Tine's runtime, named for another with "Model" added, whose members become
// that class's. docs/internals/java.md has the rules.
#include "base/system/file.h"
#include "base/text.h"
#include "frontends/jvm/classes/classes.h"

#include <string.h>

#define SUFFIX "Model"
#define REAL "real$"

static bool is_tines(const struct classes *classes, const struct class_entry *entry) {
  return entry && classes->path.roots.at[entry->root].origin == FROM_TINE;
}

const char *model_target(struct classes *classes, const char *name) {
  return file_has_suffix(name, SUFFIX) && is_tines(classes, class_path_named(&classes->path, name))
             ? names_intern_span(&classes->names, name, strlen(name) - strlen(SUFFIX))
             : name;
}

// Tine's descriptors come to name the classes that the models stand for.
static void rename_models(struct classes *classes, struct class *class) {
  VECTOR_EACH (constant, class->constants) {
    if (constant->tag != CONSTANT_UTF8 ||
        !memmem(constant->bytes, constant->first, SUFFIX ";", strlen(SUFFIX ";")))
      continue;
    char *text = xformat("%.*s", constant->first, (const char *)constant->bytes);
    for (char *at; (at = strstr(text, SUFFIX ";"));)
      memmove(at, at + strlen(SUFFIX), strlen(at + strlen(SUFFIX)) + 1);
    const char *old = constant->text;
    constant->text = names_adopt(&classes->names, text);
    VECTOR_EACH (field, class->fields)
      field->descriptor = field->descriptor == old ? constant->text : field->descriptor;
    VECTOR_EACH (method, class->methods)
      method->descriptor = method->descriptor == old ? constant->text : method->descriptor;
  }
}

static const char *replaced_name(struct classes *classes, const char *name) {
  return strcmp(name, "initialize$") == 0
             ? names_intern(&classes->names, "<clinit>")
             : names_intern_span(&classes->names, name, strlen(name) - file_has_suffix(name, "$"));
}

// One that is native only declares the original, and one that is private may be new.
static bool apply_method(struct classes *classes, struct class *class, struct member method) {
  const char *name = replaced_name(classes, method.name);
  struct member *old = member_declared(&class->methods, name, method.descriptor);
  class->has_getters |= text_starts_with(name, "get$");
  method.owner = class;
  method.is_added = true;
  if (method.flags & (ACC_NATIVE | ACC_BRIDGE) || *method.name == '<')
    return true;
  if (old) {
    struct member real = *old;
    real.name = names_adopt(&classes->names, xformat(REAL "%s", method.name));
    real.flags |= ACC_PRIVATE;
    real.is_added = true;
    method.flags =
        (old->flags & ~(ACC_NATIVE | ACC_SYNCHRONIZED)) | (method.flags & ACC_SYNCHRONIZED);
    method.name = name;
    method.is_added = false;
    *old = method;
    method = real;
  }
  VECTOR_PUSH(class->methods, method);
  return old || method.flags & (ACC_PRIVATE | ACC_PROTECTED) ||
         fail(&classes->failure, "Tine's runtime does not fit this JDK, which has no %s.%s%s",
              class_shown_name(classes, class->name), name, method.descriptor);
}

bool model_apply(struct classes *classes, struct class *class) {
  if (class->origin == FROM_TINE)
    rename_models(classes, class);
  if (model_target(classes, class->name) != class->name) {
    class->super_name = "java/lang/Object";
    class->interface_names.count = 0;
  }
  struct class_entry *entry = class_path_named(
      &classes->path, names_adopt(&classes->names, xformat("%s" SUFFIX, class->name)));
  if (!is_tines(classes, entry))
    return true;
  // Object's model is needed before Object is linked.
  class->is_linked = !class->super_name;
  struct class *model = class_of_entry(classes, entry);
  class->is_linked = false;
  if (!model)
    return false;
  model->modelled = class;
  VECTOR_EACH (field, model->fields)
    if (!member_declared(&class->fields, field->name, field->descriptor)) {
      VECTOR_PUSH(class->fields, *field);
      VECTOR_LAST(class->fields).owner = class;
      VECTOR_LAST(class->fields).is_added = true;
    }
  VECTOR_EACH (method, model->methods)
    if (!apply_method(classes, class, *method))
      return false;
  return true;
}
