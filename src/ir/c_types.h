// C's types as debug information gives them, and a function's signature. This knows nothing of
// what they are used for.
#pragma once
#include "base/names.h"
#include "base/vector.h"

enum c_kind {
  C_VOID,
  C_ALIAS, // a typedef if it has a name, and else a qualifier
  C_BOOLEAN,
  C_INTEGER,
  C_ENUM,
  C_REAL,
  C_POINTER,
  C_ARRAY,
  C_STRUCT,
  C_UNION,
  C_FUNCTION,
  C_BYTES, // anything else, such as a complex number or a vector
};

enum c_qualifier { C_CONST = 1, C_VOLATILE = 2, C_RESTRICT = 4, C_ATOMIC = 8 };

// A structure of another language's library that stands for a row of elements. It is described by
// two members: the number of the elements, and then the pointer to them.
enum c_container {
  C_NO_CONTAINER,
  C_VIEW,   // std::span, std::string_view, or a slice in Rust
  C_STRING, // std::string
  C_VECTOR, // std::vector, which really has a pointer to their end in place of that number
};

struct c_member {
  const char *name; // "" if it has none
  const struct c_type *type;
  uint64_t offset;
  uint32_t shift, width; // of a bit-field, whose offset is that of its first byte; or both 0
};

struct c_enumerator {
  const char *name;
  uint64_t value;
};

struct c_type {
  enum c_kind kind;
  const char *name; // as C spells it, such as "struct node"; NULL if it has none
  uint64_t size;    // not of an alias
  // What it stands for, points to, holds or returns; for an enumeration, its integer type.
  const struct c_type *target;
  uint64_t count; // of an array's elements; 0 if that is not declared
  unsigned qualifiers;
  bool is_signed, is_character;
  bool is_incomplete, is_variadic;
  bool is_reference; // of a pointer
  bool is_indirect;  // as an argument, it is passed by its address
  bool is_opaque;    // it has rules that only its library knows, so none can be made
  enum c_container container;
  bool is_foreign;                 // the signature's own file does not define it
  VECTOR(struct c_member) members; // for a function, its parameters
  VECTOR(struct c_enumerator) enumerators;
};

// Owns types and their names. Zeroed, it is empty.
struct c_types {
  VECTOR(struct c_type *) all;
  struct names names;
};

struct signature {
  const char *name;
  const char *file; // of its translation unit, as an absolute path; NULL if that is unknown
  uint32_t line;
  const struct c_type *type; // a function, whose members have the parameters' names
};

struct c_type *c_types_add(struct c_types *types, struct c_type type);
void c_types_free(struct c_types *types);

// The type without its typedefs and qualifiers.
const struct c_type *c_plain(const struct c_type *type);
// Those that `c_plain` takes off.
unsigned c_qualifiers(const struct c_type *type);
// A number or an enumeration.
bool c_is_arithmetic(const struct c_type *type);
// Whether it is a structure whose last member is an array of no declared size.
bool c_has_flexible_array(const struct c_type *type);
// The first part of the type that is opaque, not through pointers; or NULL.
const struct c_type *c_holds_opaque(const struct c_type *type);
// Whether pointers can lead from a structure of this type to another.
bool c_is_linked(const struct c_type *type);
// A declaration such as "int (*name)[4]", for the caller to free. NULL if the type has no name in
// the signature's file.
char *c_declare(const struct c_type *type, const char *name);
// The same for a function, whose parameters are named with the prefix and their numbers.
char *c_declare_function(const struct c_type *type, const char *name, const char *prefix);

// A scalar within an object, or an array of numbers, or a union.
struct c_leaf {
  const char *path;          // as in ".rows[2].name"; "" for the whole object
  const struct c_type *type; // as declared; for an array, that of its elements
  uint64_t offset;
  uint64_t count;                // 0 unless it is an array
  uint32_t shift, width;         // as in a member
  const struct c_type *holder;   // the structure that it is a member of, or NULL
  const struct c_member *member; // which one
  bool is_const;
  bool is_flexible; // it lies in an array of no declared size
};

typedef VECTOR(struct c_leaf) c_leaf_vector;

// Appends the leaves in order, taking an array of no declared size that ends a structure to have
// `flexible` elements. Returns the bytes that they span, or UINT64_MAX if there are over `limit`.
uint64_t c_leaves(struct c_types *types, const struct c_type *type, uint64_t flexible, size_t limit,
                  c_leaf_vector *leaves);
