// Makes the class that LambdaMetafactory would make for a call site.
#include "frontends/jvm/classes/classes.h"

#include <string.h>

// Of altMetafactory, whose arguments go on after the usual three.
enum { IS_SERIALIZABLE = 1, HAS_MARKERS = 2, HAS_BRIDGES = 4 };

bool call_site_read(struct classes *classes, const struct class *class, uint32_t index,
                    struct call_site *site) {
  if (!member_name_read(classes, class, index, &site->own) || *site->own.owner)
    return false;
  struct reader table = class_attribute(class, class->attributes, "BootstrapMethods");
  uint32_t handle = 0;
  read_number(&table, 2);
  for (uint32_t i = 0; i <= class->constants.at[index].first && !table.has_overrun; i++) {
    handle = read_number(&table, 2);
    site->arguments = read_bytes(&table, 2 * (size_t)read_number(&table, 2));
  }
  return !table.has_overrun &&
         member_name_read(classes, class,
                          class_constant(class, handle, CONSTANT_METHOD_HANDLE)->second,
                          &site->bootstrap);
}

bool call_site_makes_lambda(const struct call_site *site) {
  return strcmp(site->bootstrap.owner, "java/lang/invoke/LambdaMetafactory") == 0;
}

static uint32_t next_integer(const struct class *host, struct reader *arguments) {
  return (uint32_t)class_constant(host, read_number(arguments, 2), CONSTANT_INTEGER)->bits;
}

static void add_texts(struct classes *classes, const struct class *host, struct reader *arguments,
                      uint32_t count, string_vector *texts) {
  for (const char *text;
       count-- && (text = class_text(host, &classes->names, read_number(arguments, 2)));)
    VECTOR_PUSH(*texts, text);
}

static void read_shape(struct classes *classes, const struct class *host, struct reader arguments,
                       string_vector *interfaces, string_vector *descriptors) {
  add_texts(classes, host, &arguments, 1, descriptors);
  read_number(&arguments, 4);
  uint32_t flags = next_integer(host, &arguments);
  if (flags & IS_SERIALIZABLE)
    VECTOR_PUSH(*interfaces, "java/io/Serializable");
  if (flags & HAS_MARKERS)
    add_texts(classes, host, &arguments, next_integer(host, &arguments), interfaces);
  if (flags & HAS_BRIDGES)
    add_texts(classes, host, &arguments, next_integer(host, &arguments), descriptors);
}

uint32_t lambda_method_count(struct classes *classes, const struct class *host, uint32_t index) {
  struct call_site site;
  string_vector interfaces = {0}, descriptors = {0};
  if (call_site_read(classes, host, index, &site) && call_site_makes_lambda(&site))
    read_shape(classes, host, site.arguments, &interfaces, &descriptors);
  uint32_t count = (uint32_t)descriptors.count;
  VECTOR_EACH (descriptor, descriptors)
    count = descriptor_is_methods(*descriptor) ? count : 0;
  VECTOR_FREE(interfaces);
  VECTOR_FREE(descriptors);
  return count;
}

static void add_members(struct classes *classes, struct class *class,
                        const struct call_site *site) {
  string_vector descriptors = {0};
  struct member member = {.flags = ACC_PRIVATE | ACC_FINAL, .owner = class, .home = class->host};
  read_shape(classes, class->host, site->arguments, &class->interface_names, &descriptors);
  DESCRIPTOR_EACH (type, site->own.descriptor) {
    member.name = names_adopt(&classes->names, xformat("arg$%zu", class->fields.count + 1));
    member.descriptor =
        names_intern_span(&classes->names, type, (size_t)(descriptor_skip(type) - type));
    VECTOR_PUSH(class->fields, member);
  }
  member.name = site->own.name;
  member.flags = ACC_PUBLIC;
  VECTOR_EACH (descriptor, descriptors) {
    member.descriptor = *descriptor;
    member.number = class->type.number + (uint32_t)class->methods.count;
    VECTOR_PUSH(class->methods, member);
  }
  VECTOR_FREE(descriptors);
}

struct class *lambda_class(struct classes *classes, struct class *host, uint32_t index) {
  struct constant *constant = &host->constants.at[index];
  struct call_site site;
  if (constant->lambda && constant->lambda->is_linked)
    return constant->lambda;
  if (!constant->number || !call_site_read(classes, host, index, &site)) {
    fail(&classes->failure, "a lambda of %s is damaged", class_shown_name(classes, host->name));
    return NULL;
  }
  classes_look_from(classes, host);
  const struct class *interface = class_described(classes, descriptor_result(site.own.descriptor));
  if (!interface)
    return NULL;
  struct class *class = constant->lambda = class_add(classes);
  class->name = names_adopt(&classes->names, xformat("%s$$Lambda$%u", host->name, index));
  class->type.number = constant->number;
  class->origin = host->origin;
  class->is_old = host->is_old;
  class->flags = ACC_FINAL | ACC_SYNTHETIC;
  class->host = host;
  class->call_site = (uint16_t)index;
  class->super_name = "java/lang/Object";
  VECTOR_PUSH(class->interface_names, interface->name);
  add_members(classes, class, &site);
  return class_link(classes, class) ? class : NULL;
}
