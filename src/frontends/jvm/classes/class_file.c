#include "frontends/jvm/classes/class_file.h"

#include <string.h>

#define MAGIC UINT32_C(0xCAFEBABE)

uint32_t read_number(struct reader *reader, unsigned size) {
  uint32_t number = 0;
  for (struct reader bytes = read_bytes(reader, size); reader_has_more(&bytes);)
    number = number << 8 | *bytes.at++;
  return number;
}

struct reader read_bytes(struct reader *reader, size_t count) {
  if (!reader->at || count > (size_t)(reader->end - reader->at)) {
    *reader = (struct reader){reader->end, reader->end, true};
    return *reader;
  }
  reader->at += count;
  return (struct reader){reader->at - count, reader->at, false};
}

enum constant_tag class_constant_tag(const struct class *class, uint32_t index) {
  return index < class->constants.count ? class->constants.at[index].tag : CONSTANT_NONE;
}

struct constant *class_constant(const struct class *class, uint32_t index, enum constant_tag tag) {
  return &class->constants.at[class_constant_tag(class, index) == tag ? index : 0];
}

const char *class_text(const struct class *class, struct names *names, uint32_t index) {
  enum constant_tag tag = class_constant_tag(class, index);
  if (tag == CONSTANT_CLASS || tag == CONSTANT_STRING || tag == CONSTANT_METHOD_TYPE)
    index = class->constants.at[index].first;
  struct constant *constant = class_constant(class, index, CONSTANT_UTF8);
  if (constant->tag && !constant->text)
    constant->text = names_intern_span(names, (const char *)constant->bytes, constant->first);
  return constant->text;
}

struct reader class_attribute(const struct class *class, struct reader attributes,
                              const char *name) {
  for (uint32_t count = read_number(&attributes, 2); count-- && !attributes.has_overrun;) {
    const struct constant *own = class_constant(class, read_number(&attributes, 2), CONSTANT_UTF8);
    struct reader contents = read_bytes(&attributes, read_number(&attributes, 4));
    if (own->first == strlen(name) && memcmp(own->bytes, name, own->first) == 0)
      return contents;
  }
  return (struct reader){0};
}

const char *class_attribute_text(const struct class *class, struct names *names,
                                 struct reader attributes, const char *name) {
  struct reader contents = class_attribute(class, attributes, name);
  return class_text(class, names, read_number(&contents, 2));
}

struct code method_code(const struct member *method) {
  struct code code = {.attributes = class_attribute(method->home, method->attributes, "Code")};
  read_bytes(&code.attributes, 4); // the depth of the stack, and the count of locals
  code.instructions = read_bytes(&code.attributes, read_number(&code.attributes, 4));
  code.handlers = read_bytes(&code.attributes, 8 * (size_t)read_number(&code.attributes, 2));
  return code;
}

const char *descriptor_skip(const char *type) {
  type += strspn(type, "[");
  const char *last = *type == 'L'                         ? strchr(type, ';')
                     : *type && strchr("BCDFIJSZ", *type) ? type
                                                          : NULL;
  return last ? last + 1 : NULL;
}

static bool is_one_type(const char *type) {
  return descriptor_skip(type) && !*descriptor_skip(type);
}

bool descriptor_is_methods(const char *descriptor) {
  enum { MOST_PARAMETERS = 255 };
  const char *at = descriptor && *descriptor == '(' ? descriptor + 1 : NULL;
  for (unsigned count = 0; at && *at != ')'; count++)
    at = count < MOST_PARAMETERS ? descriptor_skip(at) : NULL;
  return at && (strcmp(at, ")V") == 0 || is_one_type(at + 1));
}

const char *descriptor_result(const char *descriptor) {
  for (descriptor++; *descriptor != ')';)
    descriptor = descriptor_skip(descriptor);
  return descriptor + 1;
}

unsigned descriptor_width(const char *type) {
  return *type == 'V' ? 0 : strchr("L[JD", *type) ? 64 : 32;
}

static bool parse_constant(struct class *class, struct reader *reader) {
  struct constant constant = {.tag = read_number(reader, 1)};
  switch (constant.tag) {
  case CONSTANT_UTF8:
    constant.first = (uint16_t)read_number(reader, 2);
    constant.bytes = read_bytes(reader, constant.first).at;
    if (reader->has_overrun || memchr(constant.bytes, 0, constant.first))
      return false;
    break;
  case CONSTANT_LONG:
  case CONSTANT_DOUBLE:
    constant.bits = (uint64_t)read_number(reader, 4) << 32;
    __attribute__((fallthrough));
  case CONSTANT_INTEGER:
  case CONSTANT_FLOAT: constant.bits |= read_number(reader, 4); break;
  case CONSTANT_CLASS:
  case CONSTANT_STRING:
  case CONSTANT_METHOD_TYPE:
  case CONSTANT_MODULE:
  case CONSTANT_PACKAGE: constant.first = (uint16_t)read_number(reader, 2); break;
  case CONSTANT_FIELD ... CONSTANT_NAME_AND_TYPE:
  case CONSTANT_METHOD_HANDLE:
  case CONSTANT_DYNAMIC:
  case CONSTANT_INVOKE_DYNAMIC:
    constant.first = (uint16_t)read_number(reader, constant.tag == CONSTANT_METHOD_HANDLE ? 1 : 2);
    constant.second = (uint16_t)read_number(reader, 2);
    break;
  default: return false;
  }
  VECTOR_PUSH(class->constants, constant);
  if (constant.tag == CONSTANT_LONG || constant.tag == CONSTANT_DOUBLE)
    VECTOR_PUSH(class->constants, (struct constant){0});
  return true;
}

static struct reader parse_attributes(struct reader *reader) {
  const uint8_t *start = reader->at;
  for (uint32_t count = read_number(reader, 2); count-- && !reader->has_overrun;) {
    read_number(reader, 2);
    read_bytes(reader, read_number(reader, 4));
  }
  return (struct reader){start, reader->at, false};
}

static bool parse_members(struct class *class, struct names *names, struct reader *reader,
                          member_vector *members) {
  for (uint32_t count = read_number(reader, 2); count--;) {
    struct member member = {
        .flags = (uint16_t)read_number(reader, 2), .owner = class, .home = class};
    member.name = class_text(class, names, read_number(reader, 2));
    member.descriptor = class_text(class, names, read_number(reader, 2));
    member.attributes = parse_attributes(reader);
    if (!member.name || !member.descriptor ||
        !(members == &class->methods ? descriptor_is_methods : is_one_type)(member.descriptor))
      return false;
    VECTOR_PUSH(*members, member);
  }
  return true;
}

static bool parse_rest(struct class *class, struct names *names, struct reader *reader) {
  uint32_t count = read_number(reader, 2);
  VECTOR_RESERVE(class->constants, count + 1);
  class->constants.at[0] = (struct constant){0};
  class->constants.count = 1;
  while (class->constants.count < count)
    if (!parse_constant(class, reader))
      return false;
  class->flags = (uint16_t)read_number(reader, 2);
  class->name = class_text(class, names, read_number(reader, 2));
  class->super_name = class_text(class, names, read_number(reader, 2));
  for (count = read_number(reader, 2); count--;) {
    VECTOR_PUSH(class->interface_names, class_text(class, names, read_number(reader, 2)));
    if (!VECTOR_LAST(class->interface_names))
      return false;
  }
  if (!class->name || (!class->super_name && strcmp(class->name, "java/lang/Object") != 0) ||
      !parse_members(class, names, reader, &class->fields) ||
      !parse_members(class, names, reader, &class->methods))
    return false;
  class->attributes = parse_attributes(reader);
  return !reader_has_more(reader);
}

bool class_parse(struct class *class, struct names *names, struct error *error) {
  struct reader reader = {class->file.at, class->file.at + class->file.count, false};
  if (read_number(&reader, 4) != MAGIC)
    return fail(error, "is no class file");
  read_number(&reader, 2);
  int java = (int)read_number(&reader, 2) - VERSION_OF_JAVA_0;
  if (java > NEWEST_JAVA)
    return fail(error, "is for Java %d, and Tine reads up to Java %d; compile with --release 17",
                java, NEWEST_JAVA);
  bool is_whole = parse_rest(class, names, &reader);
  return reader.has_overrun ? fail(error, "is cut short") : is_whole || fail(error, "is damaged");
}

void class_free(struct class *class) {
  VECTOR_FREE(class->type.interfaces);
  VECTOR_FREE(class->file);
  VECTOR_FREE(class->constants);
  VECTOR_FREE(class->interface_names);
  VECTOR_FREE(class->fields);
  VECTOR_FREE(class->methods);
  free(class);
}
