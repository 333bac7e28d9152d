// A path's trail: the set of branch targets in the user's code that it has passed since the run's
// first fork. Targets get their bits as they are first covered, and share them if there are more
// than fit. Forks share a trail until one of them adds to it.
#pragma once
#include "base/alloc.h"

enum { TRAIL_WORDS = 32, TRAIL_BITS = 64 * TRAIL_WORDS };

struct trail {
  uint32_t references;
  uint64_t words[TRAIL_WORDS];
};

// A NULL trail is empty.
static inline bool trail_has(const struct trail *trail, unsigned bit) {
  return trail && trail->words[bit / 64] >> bit % 64 & 1;
}

static inline void trail_release(struct pool *pool, struct trail *trail) {
  if (trail && !--trail->references)
    pool_give(pool, trail, sizeof *trail);
}

static inline void trail_add(struct pool *pool, struct trail **trail, unsigned bit) {
  struct trail *old = *trail;
  if (!old || old->references > 1) {
    *trail = pool_take(pool, sizeof **trail);
    **trail = old ? *old : (struct trail){0};
    (*trail)->references = 1;
    trail_release(pool, old);
  }
  (*trail)->words[bit / 64] |= UINT64_C(1) << bit % 64;
}
