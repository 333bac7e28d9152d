// The threads of a saved state. Few of them change from one point to the next, so the saved states
// share the rest, and a point costs about the same however many threads there are.
#include "features/threads/insides.h"

#include <assert.h>
#include <string.h>

struct stored_member {
  uint32_t references;
  struct member member; // it holds a reference to its parked frame
};

static void destroy(struct pool *pool, void *block) {
  struct stored_member *stored = block;
  frames_release(pool, stored->member.parked.frame);
  pool_give(pool, stored, sizeof *stored);
}

static void resize(struct pool *pool, struct threads **threads, uint32_t count) {
  struct threads *old = *threads;
  *threads = memcpy(pool_take(pool, threads_size(count)), old, sizeof *old);
  (*threads)->count = count;
  pool_give(pool, old, threads_size(old->count));
}

struct stored_members members_store(struct pool *pool, struct threads **threads,
                                    const struct stored_members *similar) {
  struct stored_members members = {.count = (*threads)->count};
  if (similar)
    members.tree = tree_share(&similar->tree);
  for (uint32_t i = 0; i < members.count; i++) {
    const struct member *member = &(*threads)->members[i];
    struct stored_member *stored = tree_get(&members.tree, i);
    // NOLINTNEXTLINE(*-memory-comparison,cert-exp42-c,cert-flp37-c): padding only costs a copy
    if (stored && memcmp(&stored->member, member, sizeof *member) == 0) {
      frames_release(pool, member->parked.frame);
      continue;
    }
    void **leaf = tree_own(pool, &members.tree, i);
    if (stored && !--stored->references)
      destroy(pool, stored);
    *leaf = stored = pool_take(pool, sizeof *stored);
    stored->references = 1;
    memcpy(&stored->member, member, sizeof *member);
  }
  resize(pool, threads, 0);
  return members;
}

void members_restore(struct pool *pool, struct threads **threads,
                     const struct stored_members *members) {
  resize(pool, threads, members->count);
  for (uint32_t i = 0; i < members->count; i++) {
    const struct stored_member *stored = tree_get(&members->tree, i);
    assert(stored);
    memcpy(&(*threads)->members[i], &stored->member, sizeof stored->member);
    tree_retain(stored->member.parked.frame);
  }
}

void members_release(struct pool *pool, struct stored_members members) {
  tree_release(pool, members.tree, destroy);
}

void members_mark(struct terms *terms, struct map *seen, const struct stored_members *members) {
  for (uint32_t i = 0; i < members->count; i++) {
    const struct stored_member *stored = tree_get(&members->tree, i);
    if (!(*map_slot(seen, (uintptr_t)stored))++)
      frames_mark(terms, seen, stored->member.parked.frame);
  }
}
