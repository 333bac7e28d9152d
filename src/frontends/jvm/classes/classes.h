// Loads and links classes, and finds their members, as chapter 5 of the Java Virtual Machine
// Specification says. All this is the host's, and is shared by the copies of a program.
#pragma once
#include "frontends/jvm/classes/class_file.h"

// Their numbers are their places in this text.
#define PRIMITIVES " ZBCSIJFDV"

// A type's first words: its Class, how far it is initialised, and the one object of a lambda that
// captures nothing. The rest of a class's are static fields, strings, and the types of its lambdas.
enum { WORD_MIRROR, WORD_STATE, WORD_INSTANCE, TYPE_WORDS };

struct classes {
  struct type_system types; // it comes first
  struct names names;
  struct class_path path;
  VECTOR(struct class *) loaded;
  struct map arrays; // by their numbers
  struct class *primitives[sizeof PRIMITIVES];
  struct error failure; // why the last look-up gave NULL
};

// The class path is left for the caller to fill.
struct classes *classes_new(void);
void classes_free(struct classes *classes);

static inline struct class *class_of_type(const struct type *type) { return (struct class *)type; }
static inline struct class *class_super(const struct class *class) {
  return class_of_type(class->type.super);
}

// Until the next call, names mean what they do to that class.
static inline void classes_look_from(struct classes *classes, const struct class *class) {
  classes->path.is_in_old = class->is_old;
}

// loading.c. Each gives NULL, and sets `failure`, if there is no such class or it is unusable.

// The name may be an array's descriptor.
struct class *class_named(struct classes *classes, const char *name);
// Of the type that starts there.
struct class *class_described(struct classes *classes, const char *descriptor);
struct class *class_numbered(struct classes *classes, uint32_t number);
struct class *class_array(struct classes *classes, struct class *element);
struct class *class_of_entry(struct classes *classes, struct class_entry *entry);
// The same, but for a model it is the class that it stands for.
struct class *class_owning(struct classes *classes, struct class_entry *entry);
// A new one, which the caller fills in and links.
struct class *class_add(struct classes *classes);
// Finds its supertypes, and lays out its fields.
bool class_link(struct classes *classes, struct class *class);
// As Java writes it, with dots. It is interned.
const char *class_shown_name(struct classes *classes, const char *name);
bool classes_share_package(const struct class *a, const struct class *b);

// models.c

// The class that a model stands for, or else the name itself.
const char *model_target(struct classes *classes, const char *name);
// If Tine has a model of the class, that replaces and adds members.
bool model_apply(struct classes *classes, struct class *class);

// members.c. Names and descriptors are interned.

struct member *member_declared(const member_vector *members, const char *name,
                               const char *descriptor);
// The descriptor may be NULL, for the first method of that name.
struct member *method_called(struct classes *classes, const struct class *class, const char *name,
                             const char *descriptor);
struct member *field_resolve(const struct class *class, const char *name, const char *descriptor);
struct member *method_resolve(const struct class *class, const char *name, const char *descriptor);
// What a virtual call runs for an object of that class; NULL if that is abstract or ambiguous.
struct member *method_select(const struct class *class, struct member *method);
struct member *method_keyed(struct classes *classes, uint32_t key);

// What a constant for a field, a method or a call site names.
struct member_name {
  const char *owner, *name, *descriptor; // a call site has no owner
};
bool member_name_read(struct classes *classes, const struct class *class, uint32_t index,
                      struct member_name *reference);

// lambdas.c

enum handle_kind {
  HANDLE_VIRTUAL = 5,
  HANDLE_STATIC,
  HANDLE_SPECIAL,
  HANDLE_NEW,
  HANDLE_INTERFACE,
};

struct call_site {
  struct member_name own, bootstrap;
  struct reader arguments; // the indexes of constants
};
bool call_site_read(struct classes *classes, const struct class *class, uint32_t index,
                    struct call_site *site);
bool call_site_makes_lambda(const struct call_site *site);
// How many keys its class needs.
uint32_t lambda_method_count(struct classes *classes, const struct class *host, uint32_t index);
// Its fields are what it captures, and its methods all call the one that the site names.
struct class *lambda_class(struct classes *classes, struct class *host, uint32_t index);
