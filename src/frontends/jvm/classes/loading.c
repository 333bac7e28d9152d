#include "base/text.h"
#include "frontends/jvm/classes/classes.h"

#include <string.h>

static struct type *find_type(struct type_system *types, uint32_t number) {
  return (struct type *)class_numbered((struct classes *)types, number);
}

static uint32_t select_method(struct type_system *types, struct type *type, uint32_t key) {
  struct classes *classes = (struct classes *)types;
  struct member *method = method_keyed(classes, key);
  const struct member *chosen = method ? method_select(class_of_type(type), method) : NULL;
  if (!chosen)
    chosen = method_called(classes, class_named(classes, "tine/machine/Failures"), "abstractMethod",
                           NULL);
  return chosen->number;
}

struct class *class_add(struct classes *classes) {
  struct class *class = xcalloc(1, sizeof *class);
  class->type.shift = 3;
  VECTOR_PUSH(class->constants, (struct constant){0});
  VECTOR_PUSH(classes->loaded, class);
  return class;
}

static uint32_t shift_of(const char *descriptor) {
  return strchr("ZB", *descriptor)   ? 0
         : strchr("CS", *descriptor) ? 1
                                     : 2 + (descriptor_width(descriptor) == 64);
}

struct classes *classes_new(void) {
  struct classes *classes = xcalloc(1, sizeof *classes);
  classes->types = (struct type_system){.find = find_type, .select = select_method};
  classes->path.names = &classes->names;
  for (uint32_t number = 1; PRIMITIVES[number]; number++) {
    struct class *class = classes->primitives[number] = class_add(classes);
    class->name = names_intern_span(&classes->names, &PRIMITIVES[number], 1);
    class->type =
        (struct type){.number = number, .shift = shift_of(class->name), .is_primitive = true};
    class->flags = ACC_PUBLIC | ACC_FINAL | ACC_ABSTRACT;
    class->origin = FROM_JDK;
  }
  return classes;
}

void classes_free(struct classes *classes) {
  VECTOR_EACH (class, classes->loaded)
    class_free(*class);
  VECTOR_FREE(classes->loaded);
  type_system_free(&classes->types);
  class_path_free(&classes->path);
  map_free(&classes->arrays);
  names_free(&classes->names);
  free(classes);
}

const char *class_shown_name(struct classes *classes, const char *name) {
  char *shown = xstrdup(name);
  for (char *slash = shown; (slash = strchr(slash, '/'));)
    *slash = '.';
  return names_adopt(&classes->names, shown);
}

static size_t package_length(const char *name) {
  const char *slash = strrchr(name, '/');
  return slash ? (size_t)(slash - name) : 0;
}

bool classes_share_package(const struct class *a, const struct class *b) {
  size_t length = package_length(a->name);
  return length == package_length(b->name) && strncmp(a->name, b->name, length) == 0;
}

// The largest fields come first, so that none needs padding after the first.
static void lay_out(struct class *class) {
  uint32_t size = class->type.super ? class->type.super->size : HEADER_BYTES;
  for (uint32_t shift = 4; shift--;)
    VECTOR_EACH (field, class->fields)
      if (!(field->flags & ACC_STATIC) && shift_of(field->descriptor) == shift) {
        field->number = (size + (1U << shift) - 1) & -(1U << shift);
        size = field->number + (1U << shift);
      }
  class->type.size = size;
}

static struct class *supertype(struct classes *classes, struct class *class, const char *name,
                               bool is_interface) {
  struct class *super = class_named(classes, name);
  if (super && (!super->entry || !(super->flags & ACC_INTERFACE) == is_interface)) {
    fail(&classes->failure, "%s cannot be a supertype of %s", class_shown_name(classes, name),
         class_shown_name(classes, class->name));
    return NULL;
  }
  class->needs_initializing |= super && super->needs_initializing;
  return super;
}

bool class_link(struct classes *classes, struct class *class) {
  if (class->super_name &&
      !(class->type.super = (struct type *)supertype(classes, class, class->super_name, false)))
    return false;
  VECTOR_EACH (name, class->interface_names) {
    VECTOR_PUSH(class->type.interfaces, (struct type *)supertype(classes, class, *name, true));
    if (!VECTOR_LAST(class->type.interfaces))
      return false;
  }
  class->type.is_exception = (class->type.super && class->type.super->is_exception) ||
                             strcmp(class->name, "java/lang/Throwable") == 0;
  class->needs_initializing |= method_called(classes, class, "<clinit>", "()V") != NULL;
  lay_out(class);
  return class->is_linked = true;
}

// Keys and words are counted apart, from the start of the class's range. A lambda's type has words
// and keys that start at one number.
static bool give_numbers(struct classes *classes, struct class *class) {
  uint32_t key = class->type.number = class->entry->first, word = key + TYPE_WORDS;
  VECTOR_EACH (method, class->methods)
    method->number = key++;
  VECTOR_EACH (field, class->fields)
    field->number = field->flags & ACC_STATIC ? word++ : 0;
  VECTOR_EACH (constant, class->constants)
    constant->number = constant->tag == CONSTANT_STRING ? word++ : 0;
  word = (uint32_t)max_u64(word, key);
  VECTOR_EACH (constant, class->constants)
    if (constant->tag == CONSTANT_INVOKE_DYNAMIC) {
      uint32_t count =
          lambda_method_count(classes, class, (uint32_t)(constant - class->constants.at));
      constant->number = count ? word : 0;
      word += count ? (uint32_t)max_u64(count, TYPE_WORDS) : 0;
    }
  return word - class->entry->first <= class->entry->count;
}

static bool read_class(struct classes *classes, struct class *class) {
  struct error why = {""};
  if (!class_path_read(&classes->path, class->entry, &class->file, &classes->failure))
    return false;
  if (class_parse(class, &classes->names, &why) && class->name != class->entry->name)
    fail(&why, "holds the class %s, so its folder is not the root of its package",
         class_shown_name(classes, class->name));
  if (!*why.message && !give_numbers(classes, class))
    fail(&why, "has too many members for its size");
  char *file = *why.message ? class_path_describe(&classes->path, class->entry) : NULL;
  if (file)
    fail(&classes->failure, "%s %s", file, why.message);
  free(file);
  return !*why.message;
}

struct class *class_of_entry(struct classes *classes, struct class_entry *entry) {
  if (!entry->class) {
    struct class *class = entry->class = class_add(classes);
    class->entry = entry;
    class->origin = classes->path.roots.at[entry->root].origin;
    class->is_old = classes->path.roots.at[entry->root].is_old;
    bool was_in_old = classes->path.is_in_old;
    classes_look_from(classes, class);
    if (!read_class(classes, class) || !model_apply(classes, class) || !class_link(classes, class))
      entry->failure = names_intern(&classes->names, classes->failure.message);
    classes->path.is_in_old = was_in_old;
  }
  if (entry->class->is_linked)
    return entry->class;
  if (entry->failure)
    fail(&classes->failure, "%s", entry->failure);
  else
    fail(&classes->failure, "the class %s is its own supertype",
         class_shown_name(classes, entry->name));
  return NULL;
}

struct class *class_owning(struct classes *classes, struct class_entry *entry) {
  const char *target = model_target(classes, entry->name);
  return target == entry->name ? class_of_entry(classes, entry) : class_named(classes, target);
}

struct class *class_array(struct classes *classes, struct class *element) {
  if (!element)
    return NULL;
  if (element->type.number / ONE_DIMENSION == MOST_DIMENSIONS) {
    fail(&classes->failure, "an array has more than %d dimensions", MOST_DIMENSIONS);
    return NULL;
  }
  uint32_t number = element->type.number + ONE_DIMENSION;
  struct class *array = (struct class *)map_get(&classes->arrays, number);
  if (array)
    return array;
  array = class_add(classes);
  bool is_described = element->type.is_primitive || element->type.element;
  array->name =
      names_adopt(&classes->names, xformat(is_described ? "[%s" : "[L%s;", element->name));
  array->type.number = number;
  array->type.element = &element->type;
  array->origin = element->origin;
  array->flags = (element->flags & ACC_PUBLIC) | ACC_FINAL | ACC_ABSTRACT;
  array->super_name = "java/lang/Object";
  VECTOR_PUSH(array->interface_names, "java/lang/Cloneable");
  VECTOR_PUSH(array->interface_names, "java/io/Serializable");
  map_put(&classes->arrays, number, (uintptr_t)array);
  return class_link(classes, array) ? array : NULL;
}

static bool is_jdks(const char *name) {
  static const char *const prefixes[] = {"java/",    "javax/",   "jdk/",    "sun/",
                                         "com/sun/", "org/w3c/", "org/xml/"};
  for (size_t i = 0; i < COUNT_OF(prefixes); i++)
    if (text_starts_with(name, prefixes[i]))
      return true;
  return false;
}

struct class *class_named(struct classes *classes, const char *name) {
  if (*name == '[')
    return class_described(classes, name);
  struct class_entry *entry =
      class_path_named(&classes->path, model_target(classes, names_intern(&classes->names, name)));
  if (entry)
    return class_of_entry(classes, entry);
  fail(&classes->failure,
       is_jdks(name) ? "the class %s is not in java.base" : "the class %s is missing",
       class_shown_name(classes, name));
  return NULL;
}

struct class *class_described(struct classes *classes, const char *descriptor) {
  size_t dimensions = strspn(descriptor, "[");
  const char *type = descriptor + dimensions, *end = descriptor_skip(type);
  struct class *class = NULL;
  if (*type == 'L' && end && type[1] != '[')
    class = class_named(classes,
                        names_intern_span(&classes->names, type + 1, (size_t)(end - type - 2)));
  else if ((end && *type != 'L') || *descriptor == 'V')
    class = classes->primitives[strchr(PRIMITIVES, *type) - PRIMITIVES];
  else
    fail(&classes->failure, "'%s' is no type", descriptor);
  while (class && dimensions--)
    class = class_array(classes, class);
  return class;
}

struct class *class_numbered(struct classes *classes, uint32_t number) {
  if (number >= ONE_DIMENSION)
    return class_array(classes, class_numbered(classes, number - ONE_DIMENSION));
  if (number < COUNT_OF(classes->primitives))
    return classes->primitives[number];
  struct class_entry *entry = class_path_numbered(&classes->path, number);
  struct class *class = entry ? class_of_entry(classes, entry) : NULL;
  if (!class || class->type.number == number)
    return class;
  VECTOR_EACH (constant, class->constants)
    if (constant->tag == CONSTANT_INVOKE_DYNAMIC && constant->number == number)
      return lambda_class(classes, class, (uint32_t)(constant - class->constants.at));
  return NULL;
}
