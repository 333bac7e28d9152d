// A state's objects, by zone and slot. Sharing it with a fork is O(1).
//
// A zone hands out slots round and round a window that is kept at least half empty, so a slot is
// not reused soon, and the table stays in proportion to what is alive.
#pragma once
#include "exec/memory/object.h"
#include "ir/program.h"

struct zone_table {
  struct tree objects; // an object's later slots hold its first slot, as an odd word
  uint32_t cursor, window, used, generation;
  // The twig that was last changed, while no other state shares it; and 1 + its number, or 0.
  struct tree_node *twig;
  uint32_t twig_number;
};

static inline void *zone_leaf(const struct zone_table *table, uint32_t slot) {
  return slot / TREE_FANOUT + 1 == table->twig_number ? table->twig->children[slot % TREE_FANOUT]
                                                      : tree_get(&table->objects, slot);
}

struct memory {
  struct zone_table zones[ZONE_COUNT];
  uint64_t fixed;   // the origin of the newest object at a fixed address, or 0
  uint32_t globals; // how many of the program's variables it has
};

// Memory with the program's variables in it.
struct memory memory_new(struct pager *pager, const struct program *program);
// Adds those that the program has gained since.
void memory_add_globals(struct pager *pager, struct memory *memory, const struct program *program);
// A new object that is as the variable was at the start.
const struct object *memory_copy_global(struct pager *pager, struct memory *memory,
                                        const struct global *global);
struct memory memory_share(const struct memory *memory);
void memory_release(struct pool *pool, struct memory *memory);
// For memory that may get dangling pointers from `other`: their origins are not handed out again.
void memory_pass_cursors(struct memory *memory, const struct memory *other);
// Gives it the static objects with at least that sharing as `other` has them, and passes its
// cursors. False if another object is in the way of one.
bool memory_take_shared(struct pool *pool, struct memory *memory, const struct memory *other,
                        unsigned sharing);
// Puts the object in place of the one with its origin.
void memory_replace(struct pool *pool, struct memory *memory, const struct object *object);
void memory_mark(struct terms *terms, struct map *seen, const struct memory *memory);

// The object that an origin names, alive or dead; NULL if it is gone.
static inline const struct object *memory_find(const struct memory *memory, uint64_t origin) {
  const struct object *object = zone_leaf(&memory->zones[origin_zone(origin)], origin_slot(origin));
  return tree_is_block(object) &&
                 (object->origin == origin ||
                  (origin & ORIGIN_IS_LIMITED && origins_agree(object->origin, origin)))
             ? object
             : NULL;
}
// The object, alive or dead, whose slots hold the address; or NULL.
const struct object *memory_locate(const struct memory *memory, unsigned pointer_bytes,
                                   uint64_t address);
// Whether an object at a fixed address, other than a flat region, a segment or a mapping, may stand
// for a device.
bool memory_has_device(const struct memory *memory);
// The object with that origin, made writable. Earlier pointers to it may be stale afterwards.
struct object *memory_own(struct pool *pool, struct memory *memory, uint64_t origin);

// The stack's cursor then goes round seldom, which compiled code must be left for.
void memory_expect_many_locals(struct memory *memory);
// A new object whose bytes are unset; NULL if the zone is full.
struct object *memory_allocate(struct pager *pager, struct memory *memory, enum zone zone,
                               uint32_t site, uint64_t size, uint64_t alignment);
// A new zeroed object at that address; NULL if the zone is full.
struct object *memory_allocate_at(struct pager *pager, struct memory *memory, uint64_t address,
                                  uint64_t size);
// Whether no object lies among those addresses, nor may be put there before its zone has grown.
bool memory_is_vacant(const struct memory *memory, unsigned pointer_bytes, uint64_t address,
                      uint64_t size);
// The slot at which the empty ones from the cursor on end.
uint32_t memory_free_run(const struct memory *memory, enum zone zone);
// Brings back an object that was removed; NULL if another lives in its slots.
struct object *memory_revive(struct pool *pool, struct memory *memory, struct object model);
// Takes an object out, and leaves nothing of it.
void memory_forget(struct pager *pager, struct memory *memory, const struct object *object);
// Ends an object's life. What is left of a heap block is returned; a stack object leaves nothing.
struct object *memory_remove(struct pager *pager, struct memory *memory, uint64_t origin);
