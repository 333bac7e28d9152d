// Accesses to what mmap made. The guest kernel describes a mapping's pages in its own memory, as a
// struct mapping_pages, whose origin the mapping keeps in `previous`.
#pragma once
#include "exec/memory/access.h"

// Of the static objects that have no site, the program can name only its mappings after their end.
static inline bool is_mapping(uint64_t origin, const struct object *object) {
  return object ? object->is_mapping : origin_zone(origin) == ZONE_STATIC && !origin_site(origin);
}

// As access_check. `mapping` is NULL if all of it has been unmapped.
bool mapping_check_access(struct exec *exec, const struct object *mapping, term_t address,
                          term_t size, enum access_kind kind, struct access *access);
// The object that holds the page at `offset` in any object, which then becomes an offset in that.
// NULL if it is a mapping's page that does not allow the access.
const struct object *mapping_locate(struct exec *exec, const struct object *object,
                                    uint64_t *offset, enum access_kind kind);

bool builtin_describe_mapping(struct exec *exec);
