// Writes the types of DWARF as C.
#pragma once
#include "base/map.h"
#include "base/names.h"
#include "base/vector.h"

#include <elfutils/libdw.h>

// Zeroed at the start.
struct c_spelling {
  byte_vector declarations; // of all that the spellings name
  bool has_failed;          // some type is not one of C's
  struct names names;
  struct map spellings;         // of those that are declared, by the addresses of their entries
  struct map taken, is_defined; // the first by a digest of a name
  VECTOR(Dwarf_Die) structures; // all that have been named
  unsigned depth, steps;
};

// The type of a member, a parameter or a function's result, as words that can stand before a name.
const char *c_spell_type_of(struct c_spelling *spelling, Dwarf_Die *entry);
// Appends a function's parameters, and their names alone to `arguments` unless that is NULL.
void c_spell_parameters(struct c_spelling *spelling, Dwarf_Die *function, byte_vector *parameters,
                        byte_vector *arguments);
// Defines the structures that have only been pointed to.
void c_spelling_finish(struct c_spelling *spelling);
void c_spelling_free(struct c_spelling *spelling);
bool is_c_name(const char *name);
