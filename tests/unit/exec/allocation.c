// Memories that share objects, against lists of what each has allocated and removed.
#include "base/random.h"
#include "exec/memory/memory.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { MEMORIES = 3, MOST_LIVE = 150, REMEMBERED = 400, STEPS = 30000, SITE = 5 };

struct item {
  uint64_t origin, address, size;
  int last_byte; // -1 if it is unset
};

struct model {
  struct item live[MOST_LIVE], removed[REMEMBERED];
  size_t live_count, removals;
};

struct world {
  struct pool pool;
  struct random random;
  struct memory memories[MEMORIES];
  struct model models[MEMORIES];
  unsigned reused_slots[ZONE_COUNT];
  struct pager pager;
};

static struct world *world_new(unsigned pointer_bytes) {
  struct world *world = xcalloc(1, sizeof *world);
  pager_init(&world->pager, &world->pool, terms_new(), pointer_bytes);
  for (size_t i = 0; i < MEMORIES; i++)
    world->memories[i] = memory_new(&world->pager, &(struct program){0});
  return world;
}

static void world_free(struct world *world) {
  struct terms *terms = world->pager.terms;
  for (size_t i = 0; i < MEMORIES; i++)
    memory_release(&world->pool, &world->memories[i]);
  pager_free(&world->pager);
  assert_int_equal(world->pool.bytes, 0);
  pool_drain(&world->pool);
  terms_free(terms);
  free(world);
}

static void allocate(struct world *world, struct memory *memory, struct model *model) {
  struct random *random = &world->random;
  enum zone zone = random_below(random, 2) ? ZONE_HEAP : ZONE_STACK;
  uint64_t several_slots = world->pager.pointer_bytes == 8 ? 80 << 20 : 10 << 10;
  uint64_t size = 1 + random_below(random, random_below(random, 3) ? 600 : several_slots);
  uint64_t alignment = UINT64_C(1) << random_below(random, 13);
  const struct object *object = memory_allocate(&world->pager, memory, zone, SITE, size, alignment);
  assert_int_equal(object->address % alignment, 0);
  assert_int_equal(origin_zone(object->origin), zone);
  assert_int_equal(origin_site(object->origin), SITE);
  for (const struct item *other = model->live; other < model->live + model->live_count; other++)
    assert_true(other->address + other->size < object->address ||
                object->address + size < other->address);
  for (size_t i = 0; i < min_u64(model->removals, REMEMBERED); i++) {
    uint64_t old = model->removed[i].origin;
    assert_true(origins_differ(old, object->origin));
    world->reused_slots[zone] +=
        origin_zone(old) == zone && origin_slot(old) == origin_slot(object->origin);
  }
  model->live[model->live_count++] = (struct item){object->origin, object->address, size, -1};
}

static void change(struct world *world, struct memory *memory, struct model *model) {
  uint64_t action = random_below(&world->random, 8);
  struct item *item = &model->live[random_below(&world->random, model->live_count)];
  if (!model->live_count || (action < 4 && model->live_count < MOST_LIVE)) {
    allocate(world, memory, model);
  } else if (action < 7) {
    bool remains = memory_remove(&world->pager, memory, item->origin);
    assert_int_equal(remains, origin_zone(item->origin) == ZONE_HEAP);
    // Some of those that are remembered are old enough for their slots to have come round.
    model->removed[model->removals < REMEMBERED
                       ? model->removals
                       : random_below(&world->random,
                                      1 + random_below(&world->random, REMEMBERED))] = *item;
    model->removals++;
    *item = model->live[--model->live_count];
  } else {
    item->last_byte = (uint8_t)random_next(&world->random);
    object_write(&world->pager, memory_own(&world->pool, memory, item->origin), item->size - 1, 1,
                 value_word((uint64_t)item->last_byte));
  }
}

static void compare(struct world *world, const struct memory *memory, const struct model *model) {
  unsigned pointer_bytes = world->pager.pointer_bytes;
  for (const struct item *item = model->live; item < model->live + model->live_count; item++) {
    const struct object *object = memory_find(memory, item->origin);
    assert_true(object && !object->dead && object->size == item->size);
    const uint64_t offsets[] = {0, random_below(&world->random, item->size), item->size};
    for (size_t i = 0; i < COUNT_OF(offsets); i++)
      assert_ptr_equal(memory_locate(memory, pointer_bytes, item->address + offsets[i]), object);
    struct value byte = object_read(&world->pager, object, item->size - 1, 1);
    assert_int_equal(value_is_term(byte) && byte.shadow ? -1 : (int)byte.bits, item->last_byte);
  }
  for (size_t i = 0; i < min_u64(model->removals, REMEMBERED); i++) {
    const struct item *item = &model->removed[i];
    const struct object *object = memory_find(memory, item->origin);
    assert_true(!object || (object->dead && origin_zone(item->origin) == ZONE_HEAP));
    object = memory_locate(memory, pointer_bytes, item->address + item->size - 1);
    assert_true(!object || memory_find(memory, object->origin) == object);
  }
  assert_null(memory_locate(memory, pointer_bytes, 0));
  assert_null(memory_locate(memory, pointer_bytes, FUNCTION_BASE));
}

static void agrees_with_lists(void **unused) {
  (void)unused;
  for (unsigned pointer_bytes = 4; pointer_bytes <= 8; pointer_bytes += 4) {
    struct world *world = world_new(pointer_bytes);
    for (int step = 1; step <= STEPS; step++) {
      size_t to = random_below(&world->random, MEMORIES),
             from = random_below(&world->random, MEMORIES);
      change(world, &world->memories[to], &world->models[to]);
      if (step % 50)
        continue;
      compare(world, &world->memories[from], &world->models[from]);
      struct memory shared = memory_share(&world->memories[from]);
      memory_release(&world->pool, &world->memories[to]);
      world->memories[to] = shared;
      world->models[to] = world->models[from];
    }
    assert_true(world->reused_slots[ZONE_HEAP] && world->reused_slots[ZONE_STACK]);
    world_free(world);
  }
}

static void a_full_zone_refuses_until_there_is_room(void **unused) {
  (void)unused;
  enum { LARGE = 300 << 20 }; // a zone has 1 GB
  struct world *world = world_new(4);
  struct memory *memory = world->memories;
  uint64_t origins[3];
  for (size_t i = 0; i < COUNT_OF(origins); i++)
    origins[i] = memory_allocate(&world->pager, memory, ZONE_HEAP, 0, LARGE, 1)->origin;
  assert_null(memory_allocate(&world->pager, memory, ZONE_HEAP, 0, LARGE, 1));
  memory_remove(&world->pager, memory, origins[1]);
  assert_non_null(memory_allocate(&world->pager, memory, ZONE_HEAP, 0, LARGE - (1 << 20), 1));
  assert_null(memory_find(memory, origins[1]));
  world_free(world);
}

static void an_object_is_revived_only_in_empty_slots(void **unused) {
  (void)unused;
  struct world *world = world_new(8);
  struct memory *memory = world->memories;
  struct object old = *memory_allocate(&world->pager, memory, ZONE_STACK, 0, 8, 1);
  memory_remove(&world->pager, memory, old.origin);
  const struct object *revived = memory_revive(&world->pool, memory, old);
  assert_non_null(revived);
  assert_ptr_equal(memory_find(memory, old.origin), revived);
  assert_null(memory_revive(&world->pool, memory, old));
  world_free(world);
}

// After a merge, one memory may hold the other's dangling pointers.
static void passed_origins_are_not_handed_out_again(void **unused) {
  (void)unused;
  enum { OBJECTS = 600 }; // more than go round the stack's slots
  struct world *world = world_new(8);
  struct map origins = {0};
  for (struct memory *memory = world->memories; memory < world->memories + 2; memory++) {
    memory_pass_cursors(memory, world->memories);
    for (int i = 0; i < OBJECTS; i++) {
      uint64_t origin = memory_allocate(&world->pager, memory, ZONE_STACK, 0, 8, 1)->origin;
      assert_null(map_find(&origins, origin));
      map_put(&origins, origin, true);
      memory_remove(&world->pager, memory, origin);
    }
  }
  map_free(&origins);
  world_free(world);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(agrees_with_lists),
      cmocka_unit_test(a_full_zone_refuses_until_there_is_room),
      cmocka_unit_test(an_object_is_revived_only_in_empty_slots),
      cmocka_unit_test(passed_origins_are_not_handed_out_again),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
