// Bounds inside objects. A pointer that came from an array member or a row has an origin that names
// its object and one of these members; see ir/address.h. All states share the table.
#pragma once
#include "base/map.h"
#include "exec/memory/object.h"
#include "ir/program.h"

struct subobject {
  uint64_t start, size; // `start` is an offset in the object, unless there is a term for that
  uint32_t site;        // of the object
  term_t start_term;
  uint32_t outer; // with a term, a sub-object whose bounds hold too; or 0
  bool is_row;
};

struct subobjects {
  VECTOR(struct subobject) list; // the first is unused
  struct map numbers;            // from a hash
};

static inline const struct subobject *subobject_of(const struct subobjects *subobjects,
                                                   uint64_t origin) {
  return &subobjects->list.at[origin_subobject(origin)];
}

// The origin of a pointer that may go anywhere in the same object.
static inline uint64_t subobjects_widen(const struct subobjects *subobjects, uint64_t origin) {
  return origin & ORIGIN_IS_LIMITED
             ? origin_with_site(origin, subobject_of(subobjects, origin)->site)
             : origin;
}

// How many bytes, from an offset of its object on, are surely within a pointer's member.
static inline uint64_t subobjects_room(const struct subobjects *subobjects, uint64_t origin,
                                       uint64_t offset) {
  if (!(origin & ORIGIN_IS_LIMITED))
    return UINT64_MAX;
  const struct subobject *part = subobject_of(subobjects, origin);
  uint64_t inside = offset - part->start;
  return inside < part->size && !part->start_term ? part->size - inside : 0;
}

struct exec;

// These two are for an OP_NARROW.
static inline bool subobject_tail_is_enclosed(const struct program *program, uint64_t origin,
                                              const struct instruction *at) {
  return origin_zone(origin) != ZONE_HEAP && // where the site is a location
         program->sites.at[origin_site(origin)].enclosed_tails >> (at->extra - 1) & 1;
}
struct value subobject_narrow(struct exec *exec, struct value pointer, uint64_t size,
                              const struct instruction *at);
struct value subobject_widen(const struct exec *exec, struct value pointer);
// These two lift the limit where a pointer has turned into one to the member's container: when a
// field is taken that the member has no room for, and when it has been moved to before the member.
struct value subobject_after_field(const struct exec *exec, struct value pointer, uint64_t offset);
struct value subobject_after_retreat(struct exec *exec, struct value pointer);
// Checks an access at an offset of its object against the member that its origin names, if any.
bool subobject_check(struct exec *exec, uint64_t origin, term_t offset, term_t size, bool writes);
void subobjects_mark(struct terms *terms, const struct subobjects *subobjects);
void subobjects_free(struct subobjects *subobjects);
