#include "exec/memory/memory.h"

#include <string.h>

enum { FIRST_STACK_WINDOW = 256, FIRST_HEAP_WINDOW = 4096 };
// Compiled code stops at each object in the stack cursor's way, so a busy stack gets a wide window.
enum { ROUNDS_PER_DOUBLING = 16, BUSY_STACK_WINDOW = 1 << 20 };

static void change_twig(struct pool *pool, struct zone_table *table, uint32_t slot) {
  struct tree_node *twig = tree_own_twig(pool, &table->objects, slot);
  if (table->twig_number && !table->twig->touched)
    tree_prune(pool, &table->objects, (uint64_t)(table->twig_number - 1) * TREE_FANOUT);
  table->twig = twig;
  table->twig_number = slot / TREE_FANOUT + 1;
}

static inline void **own_slot(struct pool *pool, struct zone_table *table, uint32_t slot) {
  if (slot / TREE_FANOUT + 1 != table->twig_number)
    change_twig(pool, table, slot);
  return tree_node_child(table->twig, slot);
}

static inline void put(struct pool *pool, struct zone_table *table, uint32_t slot, void *leaf) {
  void **at = own_slot(pool, table, slot);
  if (tree_is_block(*at) && !--((struct object *)*at)->references)
    object_destroy(pool, *at);
  *at = leaf;
  if (!leaf)
    tree_node_clear(table->twig, slot);
}

static inline struct object *enter(struct pool *pool, struct zone_table *table,
                                   struct object *object) {
  uint32_t slot = origin_slot(object->origin);
  put(pool, table, slot, object);
  for (uint32_t i = 1; i < object->slots; i++)
    put(pool, table, slot + i, (void *)((uintptr_t)slot << 1 | 1));
  table->cursor = slot + object->slots;
  table->used += object->slots;
  return object;
}

static void initialize(struct pager *pager, struct object *object, const struct global *global) {
  if (global->bytes)
    object_write_bytes(pager, object, 0, global->bytes, global_stored_size(global));
  VECTOR_EACH (pointer, global->pointers) {
    uint64_t address = object_read(pager, object, pointer->offset, pager->pointer_bytes).bits;
    object_write(pager, object, pointer->offset, pager->pointer_bytes,
                 value_pointer(address, pointer->origin));
  }
}

void memory_add_globals(struct pager *pager, struct memory *memory, const struct program *program) {
  struct zone_table *table = &memory->zones[ZONE_STATIC];
  uint32_t cursor = table->cursor;
  while (memory->globals < program->globals.count) {
    const struct global *global = &program->globals.at[memory->globals++];
    struct object model = {.zeroed = true,
                           .read_only = global->read_only,
                           .undefined = global->undefined,
                           .is_flat = global->is_flat,
                           .is_segment = global->is_segment,
                           .is_unraced = global->is_unraced,
                           .fixed = global->is_fixed,
                           .sharing = global->sharing,
                           .previous = global->is_fixed ? memory->fixed : 0,
                           .slots = global->slots,
                           .origin = global->origin,
                           .address = global->address,
                           .least_size = global->size,
                           .size = global->size};
    initialize(pager, enter(pager->pool, table, object_copy(pager->pool, &model)), global);
    memory->fixed = global->is_fixed ? global->origin : memory->fixed;
  }
  table->cursor = cursor;
}

struct memory memory_new(struct pager *pager, const struct program *program) {
  struct memory memory = {0};
  memory.zones[ZONE_STATIC].window = address_slot_limit(pager->pointer_bytes, ZONE_STATIC);
  memory.zones[ZONE_STATIC].cursor = program->static_slots;
  memory.zones[ZONE_HEAP].window = FIRST_HEAP_WINDOW;
  memory.zones[ZONE_STACK].window = FIRST_STACK_WINDOW;
  memory_add_globals(pager, &memory, program);
  return memory;
}

const struct object *memory_copy_global(struct pager *pager, struct memory *memory,
                                        const struct global *global) {
  struct object *object = memory_allocate(pager, memory, ZONE_STATIC, origin_site(global->origin),
                                          global->size, PAGE_BYTES);
  object->zeroed = true;
  initialize(pager, object, global);
  object->read_only = global->read_only;
  object->undefined = global->undefined;
  return object;
}

struct memory memory_share(const struct memory *memory) {
  for (enum zone zone = 0; zone < ZONE_COUNT; zone++) {
    tree_retain(memory->zones[zone].objects.root);
    ((struct memory *)memory)->zones[zone].twig_number = 0;
  }
  return *memory;
}

void memory_release(struct pool *pool, struct memory *memory) {
  for (enum zone zone = 0; zone < ZONE_COUNT; zone++)
    tree_release(pool, memory->zones[zone].objects, object_destroy);
}

void memory_pass_cursors(struct memory *memory, const struct memory *other) {
  for (enum zone zone = 0; zone < ZONE_COUNT; zone++) {
    struct zone_table *own = &memory->zones[zone];
    const struct zone_table *table = &other->zones[zone];
    own->window = (uint32_t)max_u64(own->window, table->window);
    if (table->generation > own->generation ||
        (table->generation == own->generation && table->cursor > own->cursor)) {
      own->generation = table->generation;
      own->cursor = table->cursor;
    }
  }
}

struct marking {
  struct terms *terms;
  struct map *seen;
};

static void mark_object(void *context, void *object, uint64_t slot) {
  (void)slot;
  object_mark(((struct marking *)context)->terms, ((struct marking *)context)->seen, object);
}

void memory_mark(struct terms *terms, struct map *seen, const struct memory *memory) {
  for (enum zone zone = 0; zone < ZONE_COUNT; zone++)
    tree_visit(&memory->zones[zone].objects,
               &(struct tree_visitor){mark_object, &(struct marking){terms, seen}, seen});
}

static const struct object *occupant(const struct zone_table *table, uint32_t slot) {
  void *leaf = zone_leaf(table, slot);
  return (uintptr_t)leaf & 1 ? zone_leaf(table, (uint32_t)((uintptr_t)leaf >> 1)) : leaf;
}

const struct object *memory_locate(const struct memory *memory, unsigned pointer_bytes,
                                   uint64_t address) {
  const struct object *object;
  for (uint64_t origin = memory->fixed; origin; origin = object->previous) {
    object = memory_find(memory, origin);
    if (address - object->address < object->size)
      return object;
  }
  enum zone zone;
  uint32_t slot;
  object = address_locate(pointer_bytes, address, &zone, &slot)
               ? occupant(&memory->zones[zone], slot)
               : NULL;
  return object && !object->fixed ? object : NULL;
}

bool memory_has_device(const struct memory *memory) {
  uint64_t origin = memory->fixed;
  for (const struct object *object; origin && (object = memory_find(memory, origin)) &&
                                    (object->is_flat || object->is_segment || object->is_mapping);)
    origin = object->previous;
  return origin;
}

struct object *memory_own(struct pool *pool, struct memory *memory, uint64_t origin) {
  void **slot = own_slot(pool, &memory->zones[origin_zone(origin)], origin_slot(origin));
  struct object *object = *slot;
  if (object->references > 1) {
    object->references--;
    *slot = object_copy(pool, object);
  }
  return *slot;
}

// The first slot after a living object among `count` from the cursor on; 0 if there is none.
static inline uint32_t end_of_obstacle(const struct zone_table *table, uint64_t count) {
  for (uint32_t i = 0; i < count; i++) {
    const struct object *object = occupant(table, table->cursor + i);
    if (object && !object->dead)
      return origin_slot(object->origin) + object->slots;
  }
  return 0;
}

static struct object *new_object(struct pool *pool, uint64_t origin, struct placement place,
                                 uint64_t size) {
  static const struct object blank = {.references = 1};
  struct object *object = memcpy(pool_take(pool, sizeof blank), &blank, sizeof blank);
  object->slots = (uint32_t)place.slots;
  object->origin = origin;
  object->address = place.address;
  object->least_size = object->size = size;
  return object;
}

struct object *memory_allocate(struct pager *pager, struct memory *memory, enum zone zone,
                               uint32_t site, uint64_t size, uint64_t alignment) {
  struct zone_table *table = &memory->zones[zone];
  for (bool wrapped = false;;) {
    struct placement place = address_place(pager->pointer_bytes, zone, table->cursor,
                                           table->generation, size, alignment);
    if (table->cursor + place.slots <= table->window) {
      uint32_t obstacle = end_of_obstacle(table, place.slots);
      if (!obstacle)
        return enter(pager->pool, table,
                     new_object(pager->pool,
                                origin_make(zone, table->cursor, table->generation, site), place,
                                size));
      table->cursor = obstacle;
    } else if ((wrapped || 2 * (table->used + place.slots) > table->window) &&
               table->window < address_slot_limit(pager->pointer_bytes, zone)) {
      table->window *= 2;
    } else if (wrapped) {
      return NULL;
    } else {
      wrapped = true;
      table->cursor = 0;
      if (++table->generation % ROUNDS_PER_DOUBLING == 0 && zone == ZONE_STACK &&
          table->window < BUSY_STACK_WINDOW)
        table->window *= 2;
    }
  }
}

struct object *memory_allocate_at(struct pager *pager, struct memory *memory, uint64_t address,
                                  uint64_t size) {
  struct object *object = memory_allocate(pager, memory, ZONE_STATIC, 0, 0, 1);
  if (!object)
    return NULL;
  object->address = address;
  object->least_size = object->size = size;
  object->zeroed = object->fixed = true;
  object->previous = memory->fixed;
  memory->fixed = object->origin;
  return object;
}

// Static slots are handed out in order, and those of the other zones again and again.
static bool slots_are_vacant(const struct zone_table *table, enum zone zone, uint64_t first,
                             uint64_t end) {
  enum { STATIC_MARGIN = 1 << 16 };
  if (zone != ZONE_STATIC)
    return first >= 2 * (uint64_t)table->window;
  return tree_next(&table->objects, first) >= end &&
         (end <= table->cursor || first >= table->cursor + STATIC_MARGIN);
}

bool memory_is_vacant(const struct memory *memory, unsigned pointer_bytes, uint64_t address,
                      uint64_t size) {
  const struct object *object;
  for (uint64_t origin = memory->fixed; origin; origin = object->previous) {
    object = memory_find(memory, origin);
    if (address - object->address < object->size || object->address - address < size)
      return false;
  }
  for (enum zone zone = 0; zone < ZONE_COUNT; zone++) {
    unsigned stride = stride_bits(pointer_bytes, zone);
    uint64_t start = (uint64_t)(zone + 1) << zone_bits(pointer_bytes);
    if (address + size > start &&
        !slots_are_vacant(&memory->zones[zone], zone, (max_u64(address, start) - start) >> stride,
                          ((address + size - 1 - start) >> stride) + 1))
      return false;
  }
  return true;
}

void memory_expect_many_locals(struct memory *memory) {
  uint32_t *window = &memory->zones[ZONE_STACK].window;
  *window = (uint32_t)max_u64(*window, BUSY_STACK_WINDOW);
}

uint32_t memory_free_run(const struct memory *memory, enum zone zone) {
  const struct zone_table *table = &memory->zones[zone];
  return (uint32_t)min_u64(tree_next(&table->objects, table->cursor), table->window);
}

struct object *memory_revive(struct pool *pool, struct memory *memory, struct object model) {
  struct zone_table *table = &memory->zones[origin_zone(model.origin)];
  uint32_t cursor = table->cursor;
  table->cursor = origin_slot(model.origin);
  struct object *object =
      end_of_obstacle(table, model.slots) ? NULL : enter(pool, table, object_copy(pool, &model));
  table->cursor = cursor;
  return object;
}

// Of its slots, the first `kept` stay as they are.
static inline void vacate(struct pager *pager, struct memory *memory, const struct object *object,
                          uint32_t kept) {
  struct zone_table *table = &memory->zones[origin_zone(object->origin)];
  uint32_t first = origin_slot(object->origin);
  object_close_windows(pager, object);
  table->used -= object->slots;
  for (uint32_t i = object->slots; i-- > kept;)
    put(pager->pool, table, first + i, NULL);
}

void memory_forget(struct pager *pager, struct memory *memory, const struct object *object) {
  vacate(pager, memory, object, 0);
}

struct object *memory_remove(struct pager *pager, struct memory *memory, uint64_t origin) {
  bool leaves_nothing = origin_zone(origin) != ZONE_HEAP;
  vacate(pager, memory, memory_find(memory, origin), !leaves_nothing);
  if (leaves_nothing)
    return NULL;
  struct object *remains = memory_own(pager->pool, memory, origin);
  object_drop_pages(pager, remains);
  remains->dead = true;
  return remains;
}

void memory_replace(struct pool *pool, struct memory *memory, const struct object *object) {
  tree_retain((void *)object);
  put(pool, &memory->zones[origin_zone(object->origin)], origin_slot(object->origin),
      (void *)object);
}

struct shared_changes {
  unsigned sharing;
  VECTOR(const struct object *) gone, newer;
};

static bool list_shared_change(void *context, void *own_leaf, void *other_leaf, uint64_t slot) {
  (void)slot;
  struct shared_changes *changes = context;
  const struct object *own = tree_is_block(own_leaf) ? own_leaf : NULL,
                      *other = tree_is_block(other_leaf) ? other_leaf : NULL;
  if (own && own->sharing >= changes->sharing && (!other || other->origin != own->origin))
    VECTOR_PUSH(changes->gone, own);
  if (other && other->sharing >= changes->sharing)
    VECTOR_PUSH(changes->newer, other);
  return true;
}

bool memory_take_shared(struct pool *pool, struct memory *memory, const struct memory *other,
                        unsigned sharing) {
  struct zone_table *table = &memory->zones[ZONE_STATIC];
  struct shared_changes changes = {.sharing = sharing};
  tree_compare(&table->objects, &other->zones[ZONE_STATIC].objects, list_shared_change, &changes);
  VECTOR_EACH (gone, changes.gone) {
    uint32_t first = origin_slot((*gone)->origin), slots = (*gone)->slots;
    table->used -= slots;
    while (slots--)
      put(pool, table, first + slots, NULL);
  }
  bool fits = true;
  VECTOR_EACH (newer, changes.newer) {
    const struct object place = {.origin = (*newer)->origin, .slots = (*newer)->slots};
    if (memory_find(memory, place.origin) || memory_revive(pool, memory, place))
      memory_replace(pool, memory, *newer);
    else
      fits = false;
  }
  VECTOR_FREE(changes.gone);
  VECTOR_FREE(changes.newer);
  memory_pass_cursors(memory, other);
  return fits;
}
