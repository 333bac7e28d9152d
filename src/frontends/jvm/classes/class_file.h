// A class, as chapter 4 of the Java Virtual Machine Specification lays it out. Every name is
// interned, and attributes point into the file's bytes.
#pragma once
#include "frontends/jvm/classes/class_path.h"
#include "frontends/objects/types.h"

enum { NEWEST_JAVA = 21, VERSION_OF_JAVA_0 = 44 };

enum access_flag {
  ACC_PUBLIC = 1,
  ACC_PRIVATE = 2,
  ACC_PROTECTED = 4,
  ACC_STATIC = 8,
  ACC_FINAL = 0x10,
  ACC_SYNCHRONIZED = 0x20,
  ACC_VOLATILE = 0x40,
  ACC_BRIDGE = 0x40,
  ACC_NATIVE = 0x100,
  ACC_INTERFACE = 0x200,
  ACC_ABSTRACT = 0x400,
  ACC_SYNTHETIC = 0x1000,
  ACC_ENUM = 0x4000,
};

enum constant_tag {
  CONSTANT_NONE = 0,
  CONSTANT_UTF8 = 1,
  CONSTANT_INTEGER = 3,
  CONSTANT_FLOAT = 4,
  CONSTANT_LONG = 5,
  CONSTANT_DOUBLE = 6,
  CONSTANT_CLASS = 7,
  CONSTANT_STRING = 8,
  CONSTANT_FIELD = 9,
  CONSTANT_METHOD = 10,
  CONSTANT_INTERFACE_METHOD = 11,
  CONSTANT_NAME_AND_TYPE = 12,
  CONSTANT_METHOD_HANDLE = 15,
  CONSTANT_METHOD_TYPE = 16,
  CONSTANT_DYNAMIC = 17,
  CONSTANT_INVOKE_DYNAMIC = 18,
  CONSTANT_MODULE = 19,
  CONSTANT_PACKAGE = 20,
};

// Big-endian bytes. A read past the end gives zeros, and marks the reader.
struct reader {
  const uint8_t *at, *end;
  bool has_overrun;
};

uint32_t read_number(struct reader *reader, unsigned size);
struct reader read_bytes(struct reader *reader, size_t count);
static inline bool reader_has_more(const struct reader *reader) { return reader->at < reader->end; }

struct constant {
  enum constant_tag tag;
  uint16_t first, second; // the constants that it refers to; the length of a text
  uint32_t number;        // of a string's word, or of the type that a call site makes
  union {
    uint64_t bits;
    const uint8_t *bytes;
  };
  const char *text;     // once it has been asked for
  struct class *lambda; // the same
};

// A field or a method.
struct member {
  const char *name, *descriptor;
  uint16_t flags;
  bool is_added; // by a model, and so hidden from reflection
  // `home` has its constants. That is the owner, or the owner's model.
  struct class *owner, *home;
  struct reader attributes;
  uint32_t number; // a method's key, a static field's word, or any other field's offset
};

typedef VECTOR(struct member) member_vector;

struct class {
  struct type type; // it comes first
  const char *name; // an array's and a primitive's are their descriptors
  enum class_origin origin;
  uint16_t flags;
  bool is_linked;
  bool is_old;             // as in struct class_root
  bool has_getters;        // its model has
  bool needs_initializing; // it or a supertype has a static initialiser
  struct class_entry *entry;
  byte_vector file;
  VECTOR(struct constant) constants;
  const char *super_name;
  string_vector interface_names;
  member_vector fields, methods;
  struct reader attributes;
  struct class *modelled; // of a model: the class whose members it replaces
  struct class *host;     // of a lambda's class: where its call site is,
  uint16_t call_site;     // and which constant that is
};

// Fills in the class from its `file`, or says what is wrong with that.
bool class_parse(struct class *class, struct names *names, struct error *error);
void class_free(struct class *class);

// A constant of another kind, or that does not exist, has the tag CONSTANT_NONE.
struct constant *class_constant(const struct class *class, uint32_t index, enum constant_tag tag);
enum constant_tag class_constant_tag(const struct class *class, uint32_t index);
// Of a text, or of the text that a class, a string or a method's type names. NULL for any other.
const char *class_text(const struct class *class, struct names *names, uint32_t index);
// Its `at` is NULL if there is none of that name.
struct reader class_attribute(const struct class *class, struct reader attributes,
                              const char *name);
// Of an attribute that is just the index of a text or a class. NULL if there is none.
const char *class_attribute_text(const struct class *class, struct names *names,
                                 struct reader attributes, const char *name);

struct code {
  struct reader instructions, handlers, attributes;
};

// Its readers are empty if the method has none, and `attributes` has overrun if it is cut short.
struct code method_code(const struct member *method);

// Where the next type of a descriptor starts; NULL if none starts here.
const char *descriptor_skip(const char *type);
bool descriptor_is_methods(const char *descriptor);
const char *descriptor_result(const char *descriptor);
static inline bool descriptor_is_reference(const char *type) {
  return *type == 'L' || *type == '[';
}
// The width of its register: 32, 64, or 0 for void.
unsigned descriptor_width(const char *type);
#define DESCRIPTOR_EACH(type, descriptor) \
  for (const char *type = (descriptor) + 1; *(type) != ')'; (type) = descriptor_skip(type))
