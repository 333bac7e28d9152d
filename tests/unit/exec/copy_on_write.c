// Objects that share pages, against plain arrays: a write to one never shows in another.
#include "base/random.h"
#include "exec/memory/object.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

enum { OBJECTS = 4, SIZE = 20 * PAGE_BYTES + 13 };

struct world {
  struct pool pool;
  struct random random;
  struct object *objects[OBJECTS];
  uint8_t expected[OBJECTS][SIZE];
  struct pager pager;
};

// Often on a page's edge, where whole pages are shared.
static uint64_t random_offset(struct world *world, uint64_t length) {
  uint64_t offset = random_below(&world->random, SIZE - length + 1);
  return random_below(&world->random, 2) ? offset : offset / PAGE_BYTES * PAGE_BYTES;
}

static void change(struct world *world) {
  uint64_t to = random_below(&world->random, OBJECTS), from = random_below(&world->random, OBJECTS);
  uint64_t action = random_below(&world->random, 8), bits = random_next(&world->random);
  uint64_t length = 1 + random_below(&world->random, action < 3 ? 8 : 4 * PAGE_BYTES);
  uint64_t offset = random_offset(world, length), source = random_offset(world, length);
  if (action < 3) {
    object_write(&world->pager, world->objects[to], offset, (uint32_t)length,
                 value_word(bits & width_mask(8 * (unsigned)length)));
    memcpy(world->expected[to] + offset, &bits, length);
  } else if (action < 5) {
    object_fill(&world->pager, world->objects[to], offset, length, value_word((uint8_t)bits));
    memset(world->expected[to] + offset, (uint8_t)bits, length);
  } else if (action < 7) {
    object_move(&world->pager, world->objects[to], offset, world->objects[from], source, length);
    memmove(world->expected[to] + offset, world->expected[from] + source, length);
  } else {
    struct object *copy = object_copy(&world->pool, world->objects[from]);
    object_destroy(&world->pool, world->objects[to]);
    world->objects[to] = copy;
    memmove(world->expected[to], world->expected[from], SIZE);
  }
}

static void agrees_with_arrays(void **unused) {
  (void)unused;
  struct world *world = xcalloc(1, sizeof *world);
  struct terms *terms = terms_new();
  pager_init(&world->pager, &world->pool, terms, 8);
  for (size_t i = 0; i < OBJECTS; i++)
    world->objects[i] = object_copy(&world->pool, &(struct object){.zeroed = true, .size = SIZE});
  for (int step = 0; step < 3000; step++) {
    change(world);
    for (int probe = 0; probe < 40; probe++) {
      uint64_t which = random_below(&world->random, OBJECTS), offset = random_offset(world, 8),
               bits;
      memcpy(&bits, world->expected[which] + offset, sizeof bits);
      struct value value = object_read(&world->pager, world->objects[which], offset, 8);
      assert_int_equal(value.tag, 0);
      assert_int_equal(value.bits, bits);
    }
  }
  for (size_t i = 0; i < OBJECTS; i++)
    object_destroy(&world->pool, world->objects[i]);
  pager_free(&world->pager);
  assert_int_equal(world->pool.bytes, 0);
  pool_drain(&world->pool);
  terms_free(terms);
  free(world);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(agrees_with_arrays)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
