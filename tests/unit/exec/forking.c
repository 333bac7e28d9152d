// Forks share out the inputs: each input is on one path, which does what that input would do.
#include "base/random.h"
#include "support_engine.h"

#include <string.h>

enum { PROGRAMS = 25, DEPTH = 3, MIX = 1000003, TARGETS = 4 };
enum construct { BRANCH, SWITCH, DECIDE, SPLIT, ASSUME, CONSTRUCT_COUNT };

// Writes a random program, and works out the way that each input takes through it. The program
// exits with a hash of that way.
struct writer {
  struct engine *engine;
  struct random random;
  unsigned constructs; // a bit for each that may be used
  operand x, way;
  uint32_t ways[INPUTS];
  bool dropped[INPUTS];
};

// What a register holds, or which inputs come here.
struct by_input {
  uint8_t at[INPUTS];
};

static operand random_value(struct writer *writer, unsigned mask, struct by_input *values) {
  struct emitter *code = &writer->engine->code;
  uint64_t factor = 1 + random_below(&writer->random, 9), shift = random_below(&writer->random, 6);
  for (int x = 0; x < INPUTS; x++)
    values->at[x] = (uint8_t)(x * factor >> shift & mask);
  return emit_with(
      code, OP_AND, WORD,
      emit_with(code, OP_LSHR, WORD, emit_with(code, OP_MUL, WORD, writer->x, factor), shift),
      mask);
}

static operand random_condition(struct writer *writer, uint64_t least, struct by_input *holds) {
  operand value = random_value(writer, 15, holds);
  uint64_t limit = least + random_below(&writer->random, 17 - least);
  for (int x = 0; x < INPUTS; x++)
    holds->at[x] = holds->at[x] < limit;
  return emit_with(&writer->engine->code, OP_ULT, WORD, value, limit);
}

static void note_way(struct writer *writer, const struct by_input *here, operand value,
                     const struct by_input *values) {
  struct emitter *code = &writer->engine->code;
  emit_into(code, OP_ADD, WORD, writer->way,
            emit_with(code, OP_MUL, WORD, emit_with(code, OP_ADD, WORD, writer->way, 1), MIX),
            value);
  for (int x = 0; x < INPUTS; x++)
    if (here->at[x])
      writer->ways[x] = (writer->ways[x] + 1) * MIX + values->at[x];
}

static void write_block(struct writer *writer, const struct by_input *here, unsigned depth);

static void write_targets(struct writer *writer, const struct by_input *here, unsigned depth,
                          const label *labels, unsigned count, const struct by_input *targets) {
  struct emitter *code = &writer->engine->code;
  label end = emit_label(code);
  for (unsigned target = 0; target < count; target++) {
    struct by_input inside;
    for (int x = 0; x < INPUTS; x++)
      inside.at[x] = here->at[x] && targets->at[x] == target;
    emit_place(code, labels[target]);
    note_way(writer, &inside, emit_number(code, target), targets);
    write_block(writer, &inside, depth - 1);
    emit_jump(code, end);
  }
  emit_place(code, end);
}

// Cases share targets, with each other and with the default, which is target 0.
static void write_switch(struct writer *writer, const label *labels, struct by_input *targets) {
  enum { VALUES = 16 };
  operand value = random_value(writer, VALUES - 1, targets);
  struct switch_case cases[VALUES + 1];
  uint8_t target_of[VALUES + 1] = {0};
  size_t count = 0;
  for (uint64_t i = 0; i <= VALUES; i++)
    if (random_below(&writer->random, 3)) {
      target_of[i] = (uint8_t)random_below(&writer->random, TARGETS);
      cases[count++] = (struct switch_case){i, labels[target_of[i]]};
    }
  emit_switch(&writer->engine->code, WORD, value, cases, count, labels[0]);
  for (int x = 0; x < INPUTS; x++)
    targets->at[x] = target_of[targets->at[x]];
}

static void write_construct(struct writer *writer, enum construct construct,
                            const struct by_input *here, unsigned depth) {
  struct emitter *code = &writer->engine->code;
  struct by_input values;
  label labels[TARGETS];
  for (size_t i = 0; i < TARGETS; i++)
    labels[i] = emit_label(code);
  switch (construct) {
  case BRANCH:
    emit_branch(code, OP_BRANCH_EQ, 1, random_condition(writer, 0, &values), emit_number(code, 0),
                labels[0], labels[1]);
    write_targets(writer, here, depth, labels, 2, &values);
    break;
  case SWITCH:
    write_switch(writer, labels, &values);
    write_targets(writer, here, depth, labels, TARGETS, &values);
    break;
  case DECIDE:
    note_way(writer, here, decided(writer->engine, random_condition(writer, 0, &values)), &values);
    break;
  case SPLIT:
    note_way(writer, here, emit_split(code, WORD, random_value(writer, 3, &values)), &values);
    break;
  default:
    emit_builtin(code, "assume", 0, ARGUMENTS({random_condition(writer, 9, &values), 1}));
    for (int x = 0; x < INPUTS; x++)
      writer->dropped[x] |= here->at[x] && !values.at[x];
  }
}

static void write_block(struct writer *writer, const struct by_input *here, unsigned depth) {
  for (unsigned count = depth == DEPTH ? 2 : depth != 0; count;) {
    enum construct construct = random_below(&writer->random, CONSTRUCT_COUNT);
    if (writer->constructs >> construct & 1) {
      write_construct(writer, construct, here, depth);
      count--;
    }
  }
}

static struct writer write_program(uint64_t seed, unsigned constructs, enum forking forking) {
  struct writer writer = {engine_new(8, forking), {seed}, .constructs = constructs};
  struct by_input all;
  memset(&all, true, sizeof all);
  writer.x = engine_begin(writer.engine);
  writer.way = emit_register(&writer.engine->code);
  write_block(&writer, &all, DEPTH);
  engine_finish(writer.engine, writer.way);
  return writer;
}

// There is one path for each way, too: no more forks are made than the program needs.
static void assert_partition(const struct writer *writer, const struct results *results) {
  struct map ways = {0};
  for (int x = 0; x < INPUTS; x++) {
    assert_int_equal(results->exits[x], !writer->dropped[x]);
    if (writer->dropped[x])
      continue;
    assert_int_equal(results->statuses[x], writer->ways[x]);
    map_put(&ways, (uint64_t)writer->ways[x] + 1, true);
  }
  assert_int_equal(results->paths, ways.count);
  assert_int_equal(results->findings.count + results->losses, 0);
  map_free(&ways);
}

static void forks_partition_the_inputs(void **constructs) {
  unsigned pending[FORKING_COUNT] = {0};
  for (uint64_t seed = 0; seed < PROGRAMS; seed++) {
    enum forking forking = seed % FORKING_COUNT;
    struct writer writer = write_program(seed, *(unsigned *)*constructs, forking);
    assert_partition(&writer, engine_explore(writer.engine));
    pending[forking] += writer.engine->results.pending_forks;
    engine_free(writer.engine);
  }
  assert_int_equal(pending[FORK_AT_ONCE], 0);
  assert_int_not_equal(pending[FORK_WHEN_PICKED], 0);
}

// The two executors have different terms, and fork in different ways.
static void rebuilt_forks_partition_the_inputs(void **unused) {
  (void)unused;
  for (uint64_t seed = 0; seed < PROGRAMS; seed++) {
    struct writer writer = write_program(seed, ~0U, seed % FORKING_COUNT);
    struct engine *peer = write_program(seed, ~0U, seed / FORKING_COUNT % FORKING_COUNT).engine;
    writer.engine->peer = peer;
    peer->peer = writer.engine;
    assert_partition(&writer, engine_explore(writer.engine));
    assert_true(peer->counters.rebuilt || writer.engine->results.paths <= 1);
    engine_free(peer);
    engine_free(writer.engine);
  }
}

// Exits with a bit of its own for each of 3 * 2 choices, of which the second needs an odd input.
static struct engine *write_choices(void) {
  struct engine *engine = engine_new(8, FORK_AT_ONCE);
  struct emitter *code = &engine->code;
  operand x = engine_begin(engine), bit = emit_with(code, OP_MUL, WORD, free_choice(engine, 3), 2);
  label end = emit_if(code, OP_BRANCH_EQ, WORD, emit_with(code, OP_AND, WORD, x, 1), 1);
  emit_into(code, OP_ADD, WORD, bit, bit, free_choice(engine, 2));
  emit_place(code, end);
  engine_finish(engine, emit_binary(code, OP_SHL, WORD, emit_number(code, 1), bit));
  return engine;
}

static void each_free_choice_is_taken_once(void **unused) {
  (void)unused;
  for (int rebuilds = 0; rebuilds <= 1; rebuilds++) {
    struct engine *engine = write_choices();
    engine->peer = rebuilds ? engine : NULL;
    const struct results *results = engine_explore(engine);
    assert_int_equal(results->paths, 3 + 3 * 2);
    for (int x = 0; x < INPUTS; x++)
      assert_int_equal(results->statuses[x], x % 2 ? 0x3F : 0x15);
    engine_free(engine);
  }
}

// Exits with the number of the limits that the input is below.
static struct engine *write_comparisons(enum forking forking, bool forks,
                                        const uint64_t limits[2]) {
  struct engine *engine = engine_new(8, forking);
  struct emitter *code = &engine->code;
  operand x = engine_begin(engine), count = emit_register(code);
  emit_builtin(code, "set_forking", 0, ARGUMENTS({emit_number(code, forks), WORD}));
  for (size_t i = 0; i < 2; i++) {
    label end = emit_if(code, OP_BRANCH_ULT, WORD, x, limits[i]);
    emit_into(code, OP_ADD, WORD, count, count, emit_number(code, 1));
    emit_place(code, end);
  }
  engine_finish(engine, count);
  return engine;
}

static void a_pending_fork_is_dropped_only_if_it_is_infeasible(void **unused) {
  (void)unused;
  struct engine *engine = write_comparisons(FORK_WHEN_PICKED, true, (uint64_t[]){10, 20});
  struct state *state = engine_start(engine);
  state_vector forks = {0};
  exec_run(engine->exec, state, 100, &forks);
  assert_int_equal(state->ending, ENDING_EXIT);
  assert_int_equal(forks.count, 2);
  assert_true(forks.at[0]->pending && forks.at[1]->pending);
  assert_true(exec_solve_pending(engine->exec, forks.at[0]));
  assert_int_equal(forks.at[0]->pending, TERM_NONE);
  assert_in_range(
      path_evaluate(engine->solver, forks.at[0]->path, term_input(engine->exec->terms, 0)), 10,
      255);
  assert_false(exec_solve_pending(engine->exec, forks.at[1])); // below 10, but not below 20
  assert_int_equal(forks.at[1]->ending, ENDING_DROPPED);
  assert_int_equal(engine->results.losses, 0);
  VECTOR_PUSH(forks, state);
  VECTOR_EACH (each, forks)
    exec_release(engine->exec, *each);
  VECTOR_FREE(forks);
  engine_free(engine);
}

static void only_a_feasible_side_that_is_not_forked_is_a_loss(void **unused) {
  (void)unused;
  for (enum forking forking = 0; forking < FORKING_COUNT; forking++) {
    struct engine *engine = write_comparisons(forking, false, (uint64_t[]){10, 20});
    assert_int_equal(engine_explore(engine)->paths, 1);
    assert_int_equal(engine->results.losses, 1);
    engine_free(engine);
  }
}

static void an_item_that_is_cut_short_is_refused(void **unused) {
  (void)unused;
  struct engine *engine = write_comparisons(FORK_AT_ONCE, true, (uint64_t[]){20, 10});
  struct state *state = engine_start(engine);
  state_vector forks = {0};
  byte_vector item = {0};
  exec_run(engine->exec, state, 100, &forks);
  exec_release(engine->exec, state);
  VECTOR_EACH (fork, forks) {
    engine_save(engine, *fork, &item);
    exec_release(engine->exec, *fork);
    exec_release(engine->exec, engine_rebuild(engine, &item));
    while (item.count--)
      assert_null(engine_rebuild(engine, &item));
    VECTOR_FREE(item);
  }
  assert_int_equal(forks.count, 2);
  VECTOR_FREE(forks);
  engine_free(engine);
}

#define PARTITION(name, constructs)                                          \
  {                                                                          \
    name, forks_partition_the_inputs, NULL, NULL, &(unsigned) { constructs } \
  }

int main(void) {
  const struct CMUnitTest tests[] = {
      PARTITION("branches", 1 << BRANCH),
      PARTITION("switches", 1 << SWITCH),
      PARTITION("decisions", 1 << DECIDE),
      PARTITION("splits", 1 << SPLIT),
      PARTITION("assumptions", 1 << ASSUME | 1 << BRANCH),
      PARTITION("all_together", ~0U),
      cmocka_unit_test(rebuilt_forks_partition_the_inputs),
      cmocka_unit_test(each_free_choice_is_taken_once),
      cmocka_unit_test(a_pending_fork_is_dropped_only_if_it_is_infeasible),
      cmocka_unit_test(only_a_feasible_side_that_is_not_forked_is_a_loss),
      cmocka_unit_test(an_item_that_is_cut_short_is_refused),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
