// Digests of a program's functions and variables, by which a later version's changes are found.
// They do not depend on addresses, or on where a function starts in its file.
#pragma once
#include "base/wire.h"
#include "ir/program.h"

// The functions come first, and then the variables. The program must be complete.
struct program_digests {
  VECTOR(struct entity {
    uint64_t name;
    uint64_t contents;
  }) entities;
  VECTOR(struct reference {
    uint32_t from;
    uint32_t to; // a variable
  }) references;
  bool *is_address_taken; // for each function
  uint64_t whole;         // which also depends on their addresses and their lines
};

void program_digest(const struct program *program, struct program_digests *digests);
void program_digests_free(struct program_digests *digests);
void program_digests_put(const struct program_digests *digests, byte_vector *out);
// For each entity, whether it differs from what was put, or leads to a variable that does. The
// caller frees it.
bool *program_changes(const struct program_digests *digests, struct wire *earlier);
