// Accesses to what mmap made, and to the variables and blocks that mprotect has protected. The
// guest kernel describes their pages in its own memory, as a struct page_table, whose slot the
// object keeps in `page_table`.
#pragma once
#include "exec/memory/access.h"

// Of the static objects that have no site, the program can name only its mappings after their end.
static inline bool is_mapping(uint64_t origin, const struct object *object) {
  return object ? object->is_mapping : origin_zone(origin) == ZONE_STATIC && !origin_site(origin);
}

// These two have NULL for no table.
const struct object *mapping_table(struct exec *exec, const struct object *object);
void mapping_set_table(struct exec *exec, const struct object *given, const struct object *table);

// Where the bytes from `offset` on end that surely allow the access, and are the object's own.
uint64_t object_direct_end(struct exec *exec, const struct object *object, uint64_t offset,
                           enum access_kind kind);
// As access_surely_right, for the bytes of an object with a table that are past its `least_size`.
const struct object *mapping_surely_right(struct exec *exec, struct value pointer, uint64_t size,
                                          enum access_kind kind);

// As access_check. `mapping` is NULL if all of it has been unmapped.
bool mapping_check_access(struct exec *exec, const struct object *mapping, term_t address,
                          term_t size, enum access_kind kind, struct access *access);
// For an access that is within some other object with a table.
bool mapping_check_protection(struct exec *exec, const struct object *object, term_t offset,
                              term_t size, enum access_kind kind);
// How many of the `limit` bytes before `end` can be written, going down until a guard.
uint64_t mapping_room_below(struct exec *exec, const struct object *object, uint64_t end,
                            uint64_t limit);
// Whether both are mappings, and the program may have put one beside or in place of the other.
bool mappings_may_be_one(const struct exec *exec, uint64_t a, uint64_t b);
