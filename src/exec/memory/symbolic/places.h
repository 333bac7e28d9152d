// The places that a symbolic offset can be, and what an object's pages hold in them.
#pragma once
#include "exec/memory/access.h"

enum { MAX_PLACES = 4096 }; // in one table, or changed by one conditional store

// Places that hold the same value, up to the next run.
struct run {
  uint64_t first; // an index among the places
  struct value value;
};

struct contents {
  VECTOR(struct run) runs;
  uint8_t states; // BYTE_TERM if some value is a term, and BYTE_MIXED if one has an origin
};

struct position find_position(struct exec *exec, const struct access *access, uint32_t size);
// Forks until there are at most MAX_PLACES.
void limit_places(struct exec *exec, struct position *at);
// Tells the pager's tracker that what follows depends on all the places.
void touch_places(struct exec *exec, const struct object *object, const struct position *at);

// Reads the pages, whatever the chain holds. False if there are too many runs.
bool contents_read(struct exec *exec, const struct object *object, const struct position *at,
                   struct contents *contents);

enum column { COLUMN_TERM, COLUMN_UNSET, COLUMN_SAME_ORIGIN, COLUMN_SAME_VALUE };

// One aspect of what is at the position; the last two compare it with `sample`.
term_t contents_select(struct exec *exec, const struct contents *contents,
                       const struct position *at, enum column column, struct value sample);
