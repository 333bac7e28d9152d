// Random loads, stores, fills and copies at symbolic places, on paths that share their memory,
// against one plain array for each input.
#include "base/random.h"
#include "exec/memory/allocate.h"
#include "support_engine.h"

#include <string.h>

enum { PROGRAMS = 60, ACTIONS = 14, SIZE = 3 * PAGE_BYTES, LONGEST = 16, MIX = 31 };

struct writer {
  struct engine *engine;
  struct random random;
  operand x, block, sum; // the sum is of all that is loaded
  uint8_t arrays[INPUTS][SIZE];
  uint32_t sums[INPUTS];
};

// base + (x >> shift & mask) * step
struct number {
  operand where;
  uint32_t base, shift, mask, step;
};

static uint32_t number_for(struct number number, int x) {
  return number.base + ((uint32_t)x >> number.shift & number.mask) * number.step;
}

static struct number emit_sum(struct writer *writer, struct number number) {
  struct emitter *code = &writer->engine->code;
  operand part = emit_with(code, OP_AND, WORD,
                           emit_with(code, OP_LSHR, WORD, writer->x, number.shift), number.mask);
  number.where =
      emit_with(code, OP_ADD, WORD, emit_with(code, OP_MUL, WORD, part, number.step), number.base);
  return number;
}

// Places are crowded round the end of a page, so that accesses overlap and straddle it.
static struct number random_place(struct writer *writer) {
  static const uint32_t masks[] = {0, 0, 0, 0, 1, 3, 5, 15, 63};
  struct random *random = &writer->random;
  struct number place =
      emit_sum(writer, (struct number){.base = PAGE_BYTES - 20 + (uint32_t)random_below(random, 24),
                                       .shift = (uint32_t)random_below(random, 5),
                                       .mask = masks[random_below(random, COUNT_OF(masks))],
                                       .step = 1 + (uint32_t)random_below(random, 4)});
  place.where = emit_element(&writer->engine->code, writer->block, place.where, 1);
  return place;
}

static void add_load(struct writer *writer, struct number place, unsigned bytes) {
  struct emitter *code = &writer->engine->code;
  operand loaded =
      emit_resize(code, emit_load(code, 8 * bytes, place.where, 0), 8 * bytes, WORD, false);
  emit_into(code, OP_ADD, WORD, writer->sum, emit_with(code, OP_MUL, WORD, writer->sum, MIX),
            loaded);
  for (int x = 0; x < INPUTS; x++) {
    uint32_t value = 0;
    memcpy(&value, writer->arrays[x] + number_for(place, x), bytes);
    writer->sums[x] = writer->sums[x] * MIX + value;
  }
}

// It happens only if the input has none of the bits of `barred`. A path's first model has none, so
// the change comes just after its fork, while the two still share everything.
static void add_change(struct writer *writer, unsigned bytes, int barred) {
  struct engine *engine = writer->engine;
  struct emitter *code = &engine->code;
  struct random *random = &writer->random;
  struct number to = random_place(writer), from = random_place(writer);
  struct number value = emit_sum(writer, (struct number){.base = (uint32_t)random_next(random),
                                                         .mask = random_below(random, 2) ? 0xFF : 0,
                                                         .step = 0x01030507});
  struct number length =
      emit_sum(writer, (struct number){.base = (uint32_t)random_below(random, LONGEST),
                                       .shift = 5,
                                       .mask = random_below(random, 2) ? 7 : 0,
                                       .step = 1});
  enum { FILL, COPY, STORE } kind = min_u64(random_below(random, 5), STORE);
  label end = emit_if(code, OP_BRANCH_EQ, WORD,
                      emit_with(code, OP_AND, WORD, writer->x, (uint64_t)barred), 0);
  if (kind == FILL)
    fill_bytes(engine, to.where, (uint8_t)value.base, length.where);
  else if (kind == COPY)
    copy_bytes(engine, to.where, from.where, length.where);
  else
    emit_store(code, 8 * bytes, to.where, 0,
               emit_resize(code, value.where, WORD, 8 * bytes, false));
  emit_place(code, end);
  for (int x = 0; x < INPUTS; x++) {
    uint8_t *target = writer->arrays[x] + number_for(to, x);
    if (x & barred)
      continue;
    if (kind == FILL)
      memset(target, (uint8_t)value.base, number_for(length, x));
    else if (kind == COPY)
      memmove(target, writer->arrays[x] + number_for(from, x), number_for(length, x));
    else
      memcpy(target, &(uint32_t){number_for(value, x)}, bytes);
  }
}

static void write_program(struct writer *writer) {
  struct engine *engine = writer->engine;
  struct random *random = &writer->random;
  writer->x = engine_begin(engine);
  writer->sum = emit_register(&engine->code);
  writer->block = heap_block(engine, emit_number(&engine->code, SIZE), ALLOCATE_ZEROED);
  for (int i = 0; i < ACTIONS; i++) {
    unsigned bytes = 1U << random_below(random, 3);
    if (random_below(random, 3))
      add_change(writer, bytes, random_below(random, 2) ? 0 : 1 << random_below(random, 8));
    else
      add_load(writer, random_place(writer), bytes);
  }
  for (uint32_t offset = PAGE_BYTES - 20; offset < PAGE_BYTES + 40; offset += 4)
    add_load(writer,
             (struct number){
                 emit_element(&engine->code, writer->block, emit_number(&engine->code, offset), 1),
                 .base = offset},
             4);
  free_block(engine, writer->block);
  engine_finish(engine, writer->sum);
}

static void assert_sum(const struct writer *writer, const struct results *results, int x) {
  assert_int_equal(results->findings.count + results->losses, 0);
  assert_int_equal(results->exits[x], 1);
  assert_int_equal(results->statuses[x], writer->sums[x]);
}

static void agrees_with_arrays(void **unused) {
  (void)unused;
  for (uint64_t seed = 0; seed < PROGRAMS; seed++) {
    struct writer *writer = xcalloc(1, sizeof *writer);
    struct engine *engine = writer->engine =
        engine_new(seed % 2 ? 4 : 8, seed % 10 < 9 ? FORK_AT_ONCE : FORK_LAZILY);
    writer->random.state = seed;
    write_program(writer);
    const struct results *results = engine_explore(engine);
    for (int x = 0; x < INPUTS; x++)
      assert_sum(writer, results, x);
    for (engine->input = 0; engine->input < INPUTS; engine->input += 15)
      assert_sum(writer, engine_explore(engine), engine->input);
    engine_free(engine);
    free(writer);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(agrees_with_arrays)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
