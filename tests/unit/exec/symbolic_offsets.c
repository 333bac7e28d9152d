// Random loads, stores, fills and copies at symbolic places, on paths that share their memory,
// against one plain array for each input. A block is small, or large with its places far apart.
#include "base/random.h"
#include "exec/memory/allocate.h"
#include "support_engine.h"

#include <string.h>

enum { PROGRAMS = 90, ACTIONS = 14, LONGEST = 16, MIX = 31 };
enum { SMALL = 3 * PAGE_BYTES - 8, SIZE = 40 * PAGE_BYTES, LONG_STEP = 128 };

struct writer {
  struct engine *engine;
  struct random random;
  operand x, block, sum; // the sum is of all that is loaded
  uint32_t size;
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
  bool is_far = writer->size > SMALL && random_below(random, 2);
  struct number place =
      emit_sum(writer, (struct number){.base = PAGE_BYTES - 20 + (uint32_t)random_below(random, 24),
                                       .shift = (uint32_t)random_below(random, 5),
                                       .mask = masks[random_below(random, COUNT_OF(masks))],
                                       .step = (is_far ? LONG_STEP : 0) + 1 +
                                               (uint32_t)random_below(random, 4)});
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

static operand place_in(struct writer *writer, operand block, uint32_t offset) {
  return emit_element(&writer->engine->code, block, emit_number(&writer->engine->code, offset), 1);
}

static uint32_t random_offset(struct writer *writer, uint32_t limit) {
  return (uint32_t)random_below(&writer->random, limit);
}

// A long run of one byte, which may be whole pages that are shared.
static void add_run(struct writer *writer) {
  uint32_t start = random_offset(writer, 2 * PAGE_BYTES);
  uint32_t length = random_offset(writer, writer->size - start);
  uint8_t byte = (uint8_t)random_next(&writer->random);
  fill_bytes(writer->engine, place_in(writer, writer->block, start), byte,
             emit_number(&writer->engine->code, length));
  for (int x = 0; x < INPUTS; x++)
    memset(writer->arrays[x] + start, byte, length);
}

// Most of the block is copied to a new one, a little further on or back, which takes its place.
static void add_move(struct writer *writer) {
  struct engine *engine = writer->engine;
  uint32_t limit = random_offset(writer, 2) ? 12 : PAGE_BYTES + 12;
  uint32_t from = limit - 1 - random_offset(writer, 12), to = limit - 1 - random_offset(writer, 12);
  uint32_t length = PAGE_BYTES + random_offset(writer, writer->size - PAGE_BYTES - limit);
  operand block = heap_block(engine, emit_number(&engine->code, writer->size), ALLOCATE_ZEROED);
  copy_bytes(engine, place_in(writer, block, to), place_in(writer, writer->block, from),
             emit_number(&engine->code, length));
  free_block(engine, writer->block);
  writer->block = block;
  for (int x = 0; x < INPUTS; x++) {
    memmove(writer->arrays[x] + to, writer->arrays[x] + from, length);
    memset(writer->arrays[x], 0, to);
    memset(writer->arrays[x] + to + length, 0, SIZE - to - length);
  }
}

static void write_program(struct writer *writer) {
  struct engine *engine = writer->engine;
  struct random *random = &writer->random;
  writer->x = engine_begin(engine);
  writer->sum = emit_register(&engine->code);
  writer->block = heap_block(engine, emit_number(&engine->code, writer->size), ALLOCATE_ZEROED);
  for (int i = 0; i < ACTIONS; i++) {
    unsigned bytes = 1U << random_below(random, 3);
    if (!random_below(random, 5))
      (random_below(random, 2) ? add_run : add_move)(writer);
    else if (random_below(random, 3))
      add_change(writer, bytes, random_below(random, 2) ? 0 : 1 << random_below(random, 8));
    else
      add_load(writer, random_place(writer), bytes);
  }
  for (uint32_t offset = PAGE_BYTES - 20; offset < PAGE_BYTES + 40; offset += 4)
    add_load(writer, (struct number){place_in(writer, writer->block, offset), .base = offset}, 4);
  free_block(engine, writer->block);
  engine_finish(engine, writer->sum);
}

enum { SLOTS = 16, CELLS = 3 };

static struct number random_slot(struct writer *writer, operand table) {
  static const uint32_t masks[] = {0, 3, 7, 7};
  struct number slot = emit_sum(writer, (struct number){.base = random_offset(writer, SLOTS - 7),
                                                        .shift = random_offset(writer, 6),
                                                        .mask = masks[random_offset(writer, 4)],
                                                        .step = 1});
  slot.where =
      emit_element(&writer->engine->code, table, slot.where, writer->engine->pointer_width / 8);
  return slot;
}

// Adds the number in the cell that the slot points to, or 0.
static void add_follow(struct writer *writer, struct number slot) {
  struct emitter *code = &writer->engine->code;
  unsigned width = writer->engine->pointer_width;
  operand pointer = emit_load(code, width, slot.where, 0);
  emit_into(code, OP_MUL, WORD, writer->sum, writer->sum, emit_number(code, MIX));
  label end = emit_if(code, OP_BRANCH_EQ, 1, emit_with(code, OP_EQ, width, pointer, 0), 0);
  emit_into(code, OP_ADD, WORD, writer->sum, writer->sum, emit_load(code, WORD, pointer, 0));
  emit_place(code, end);
  for (int x = 0; x < INPUTS; x++)
    writer->sums[x] = writer->sums[x] * MIX + writer->arrays[x][number_for(slot, x)];
}

// Pointers and nulls are stored in a table, and copied about in it. The arrays hold their cells.
static void write_pointer_program(struct writer *writer) {
  struct engine *engine = writer->engine;
  struct emitter *code = &engine->code;
  unsigned width = engine->pointer_width;
  writer->x = engine_begin(engine);
  writer->sum = emit_register(code);
  operand table = heap_block(engine, emit_number(code, SLOTS * width / 8), ALLOCATE_ZEROED);
  operand cells[CELLS + 1] = {emit_number(code, 0)};
  for (unsigned i = 1; i <= CELLS; i++) {
    cells[i] = heap_block(engine, emit_number(code, WORD / 8), 0);
    emit_store(code, WORD, cells[i], 0, emit_number(code, i));
  }
  for (int i = 0; i < ACTIONS; i++) {
    struct number to = random_slot(writer, table), from = random_slot(writer, table);
    uint32_t cell = random_offset(writer, CELLS + 1), kind = random_offset(writer, 16);
    if (kind < 7) {
      add_follow(writer, from);
      continue;
    }
    uint32_t count = kind == 7 ? 2 : kind == 8; // of the slots that are copied
    if (count && to.base + count + 7 <= SLOTS && from.base + count + 7 <= SLOTS) {
      copy_bytes(engine, to.where, from.where, emit_number(code, count * width / 8));
      for (int x = 0; x < INPUTS; x++)
        memmove(writer->arrays[x] + number_for(to, x), writer->arrays[x] + number_for(from, x),
                count);
      continue;
    }
    emit_store(code, width, to.where, 0, cells[cell]);
    for (int x = 0; x < INPUTS; x++)
      writer->arrays[x][number_for(to, x)] = (uint8_t)cell;
  }
  for (unsigned i = 1; i <= CELLS; i++)
    free_block(engine, cells[i]);
  free_block(engine, table);
  engine_finish(engine, writer->sum);
}

static void assert_sum(const struct writer *writer, const struct results *results, int x) {
  assert_int_equal(results->findings.count + results->losses, 0);
  assert_int_equal(results->exits[x], 1);
  assert_int_equal(results->statuses[x], writer->sums[x]);
}

static void check_programs(void (*write)(struct writer *)) {
  for (uint64_t seed = 0; seed < PROGRAMS; seed++) {
    struct writer *writer = xcalloc(1, sizeof *writer);
    struct engine *engine = writer->engine =
        engine_new(seed % 2 ? 4 : 8, seed % 10 < 9 ? FORK_AT_ONCE : FORK_LAZILY);
    writer->random.state = seed;
    writer->size = seed % 3 ? SMALL : SIZE;
    write(writer);
    const struct results *results = engine_explore(engine);
    for (int x = 0; x < INPUTS; x++)
      assert_sum(writer, results, x);
    for (engine->input = 0; engine->input < INPUTS; engine->input += 15)
      assert_sum(writer, engine_explore(engine), engine->input);
    engine_free(engine);
    free(writer);
  }
}

static void agrees_with_arrays(void **unused) {
  (void)unused;
  check_programs(write_program);
}

static void keeps_pointers(void **unused) {
  (void)unused;
  check_programs(write_pointer_program);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(agrees_with_arrays),
                                     cmocka_unit_test(keeps_pointers)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
