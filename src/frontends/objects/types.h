// The types of a language whose objects are collected, and the layout of those objects.
//
// A type has a number that is the same in every process. An object's header holds only that number,
// and the tables are the host's, so loading a class changes no state.
#pragma once
#include "base/map.h"
#include "base/vector.h"

#include <stdbool.h>

// Fields and elements follow the header. The two words of the monitor are the guest's own.
enum { HEADER_TYPE = 0, HEADER_MONITOR = 4, HEADER_LENGTH = 12, HEADER_BYTES = 16 };

// An array's number is its element's, plus ONE_DIMENSION.
enum { ONE_DIMENSION = 1 << 27, MOST_DIMENSIONS = 15 };

struct type {
  uint32_t number;
  uint32_t size;  // of an object, with its header
  uint32_t shift; // a field or an element of this type takes 1 << shift bytes
  bool is_primitive;
  bool is_exception; // its objects remember where they were made
  struct type *super, *element;
  VECTOR(struct type *) interfaces;
};

// A front end starts its own tables with this.
struct type_system {
  // NULL if no type has that number.
  struct type *(*find)(struct type_system *types, uint32_t number);
  // The key of the function that a virtual call of `method`, a key, runs for an object of the type.
  uint32_t (*select)(struct type_system *types, struct type *type, uint32_t method);
  struct map by_number, subtypes, selections;
};

void type_system_free(struct type_system *types);
struct type *type_numbered(struct type_system *types, uint32_t number);
bool type_is_subtype(const struct type *type, const struct type *other);
// These two remember their answers.
bool types_are_subtypes(struct type_system *types, uint32_t number, uint32_t other);
uint32_t types_select(struct type_system *types, uint32_t number, uint32_t method);
