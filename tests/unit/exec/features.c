// The seam of exec/feature.h, with features that do little but note what they hear.
#include "base/text.h"
#include "exec/copy.h"
#include "support_engine.h"

#include <string.h>

#define TABLE(...) ((const struct feature *const[]){__VA_ARGS__, NULL})

static void note(struct exec *exec, const char *text) {
  text_append_format(&engine_of(exec)->notes, "%s", text);
}

static void assert_notes(struct engine *engine, const char *expected) {
  VECTOR_PUSH(engine->notes, 0);
  assert_string_equal((char *)engine->notes.at, expected);
  engine->notes.count = 0;
}

static unsigned row_of(const struct exec *exec, const char *name) {
  unsigned row = 0;
  while (strcmp(exec->features.rows[row]->name, name) != 0)
    row++;
  return row;
}

static uint8_t *part_of(const struct exec *exec, const struct state *state, const char *name) {
  return state_part(exec, state, row_of(exec, name));
}

static bool listens_at_once(struct exec *exec) { return exec != NULL; }

// The program calls the builtin, if there is one, and then forks once.
static struct engine *engine_with(const struct feature *const *features, const char *builtin) {
  struct engine *engine = engine_new(8, FORK_AT_ONCE);
  engine->options.features = features;
  engine->options.owner_bytes = 3;
  operand x = engine_begin(engine);
  if (builtin)
    emit_builtin(&engine->code, builtin, 0, NULL, 0);
  engine_finish(engine, decided(engine, emit_with(&engine->code, OP_ULT, WORD, x, 100)));
  return engine;
}

static void assert_heard(const struct feature *const *features, const char *builtin,
                         const char *notes, unsigned paths) {
  struct engine *engine = engine_with(features, builtin);
  assert_int_equal(engine_explore(engine)->paths, paths);
  assert_notes(engine, notes);
  engine_free(engine);
}

// A feature that notes its name in capitals at the start, and in small letters at each exit.
#define LISTENER(own, capital, listens, ...)                         \
  static void own##_starts(struct exec *exec, struct state *state) { \
    (void)state;                                                     \
    note(exec, capital);                                             \
  }                                                                  \
  static bool own##_exits(struct exec *exec) {                       \
    note(exec, #own);                                                \
    return __VA_ARGS__;                                              \
  }                                                                  \
  static const struct feature own = {.name = #own,                   \
                                     .start = (listens),             \
                                     .on = {.program_starts = own##_starts, .exits = own##_exits}}

LISTENER(a, "A", listens_at_once, true);
LISTENER(b, "B", listens_at_once, true);
LISTENER(stopper, "S", listens_at_once, exec_end(exec, ENDING_DROPPED));
LISTENER(late, "L", NULL, true);

static bool builtin_wake_late(struct exec *exec) {
  feature_listen(exec, row_of(exec, "late"), true);
  feature_listen(exec, row_of(exec, "late"), true);
  return true;
}

static bool builtin_silence_a(struct exec *exec) {
  feature_listen(exec, row_of(exec, "a"), false);
  return true;
}

static const struct feature switcher = {
    .name = "switcher",
    .start = listens_at_once,
    .builtins = (const struct builtin[]){BUILTIN(wake_late), BUILTIN(silence_a), {0}}};

static void events_are_heard_in_the_order_of_the_table(void **unused) {
  (void)unused;
  assert_heard(TABLE(&a, &b), NULL, "ABabab", 2);
  assert_heard(TABLE(&b, &switcher, &a), NULL, "BAbaba", 2);
}

static void a_stopped_event_reaches_no_later_feature_nor_the_executor(void **unused) {
  (void)unused;
  assert_heard(TABLE(&a, &stopper, &b), NULL, "ASBastopperastopper", 0);
}

static void a_feature_that_listens_later_keeps_its_place(void **unused) {
  (void)unused;
  assert_heard(TABLE(&a, &late, &b, &switcher), NULL, "ABabab", 2);
  assert_heard(TABLE(&a, &late, &b, &switcher), "wake_late", "ABalatebalateb", 2);
  assert_heard(TABLE(&a, &late, &b, &switcher), "silence_a", "ABbb", 2);
}

static void the_builtin_of_an_absent_feature_loses_the_path(void **unused) {
  (void)unused;
  struct engine *engine = engine_with(TABLE(&a), "wake_late");
  assert_int_equal(engine_explore(engine)->paths, 0);
  assert_int_equal(engine->results.losses, 1);
  engine_free(engine);
}

static void the_table_may_be_full(void **unused) {
  (void)unused;
  const struct feature *features[MOST_FEATURES + 1] = {[MOST_FEATURES - 1] = &b};
  for (size_t row = 0; row < MOST_FEATURES - 1; row++)
    features[row] = &a;
  struct engine *engine = engine_with(features, NULL);
  engine_explore(engine);
  assert_int_equal(engine->notes.count, 3 * MOST_FEATURES);
  assert_int_equal(VECTOR_LAST(engine->notes), 'b');
  engine_free(engine);
}

// Parts. That of `plain` has no operations, and `counter` has them all.

enum { PLAIN_BYTES = 13, TOO_MANY = 200 };

static const struct feature plain = {.name = "plain", .part.size = PLAIN_BYTES};

static uint8_t *count_of(const struct exec *exec, const struct state *state) {
  return part_of(exec, state, "counter");
}

static void counter_copy(struct exec *exec, struct state *copy, struct state *original,
                         enum copy_kind kind) {
  assert_int_equal(*count_of(exec, copy), *count_of(exec, original));
  note(exec, kind == COPY_FORK ? "fork " : kind == COPY_WHOLE ? "whole " : "snapshot ");
}

static void counter_release(struct exec *exec, struct state *state) {
  (void)state;
  note(exec, "release ");
}

static void counter_mark(struct exec *exec, struct map *seen, const struct state *state) {
  (void)seen, (void)state;
  note(exec, "mark ");
}

static bool counter_agree(struct exec *exec, const struct state *one, const struct state *other) {
  return *count_of(exec, one) % 2 == *count_of(exec, other) % 2;
}

static void counter_merge(struct exec *exec, struct state *kept, const struct state *other) {
  *count_of(exec, kept) += *count_of(exec, other);
}

static void counter_save(struct exec *exec, const struct state *state, byte_vector *out) {
  if (*count_of(exec, state))
    wire_put(out, *count_of(exec, state));
}

static void counter_load(struct exec *exec, struct state *state, struct wire *wire) {
  note(exec, wire_left(wire) ? "load " : "nothing ");
  if (wire_left(wire))
    *count_of(exec, state) = (uint8_t)wire_get_below(wire, TOO_MANY);
}

static const struct feature counter = {.name = "counter",
                                       .start = listens_at_once,
                                       .part = {.size = 1,
                                                .copy = counter_copy,
                                                .release = counter_release,
                                                .mark = counter_mark,
                                                .agree = counter_agree,
                                                .merge = counter_merge,
                                                .save = counter_save,
                                                .load = counter_load}};

static void each_state_has_parts_of_its_own(void **unused) {
  (void)unused;
  static const uint8_t zeros[PLAIN_BYTES], text[PLAIN_BYTES] = "twelve bytes";
  struct engine *engine = engine_with(TABLE(&plain, &counter), NULL);
  struct exec *exec = engine->exec;
  struct state *state = engine_start(engine);
  assert_memory_equal(part_of(exec, state, "plain"), zeros, PLAIN_BYTES);
  memcpy(part_of(exec, state, "plain"), text, PLAIN_BYTES);
  *count_of(exec, state) = 7;
  memset(state_owner_part(state), 1, engine->options.owner_bytes);
  struct state *copy = exec_copy(exec, state);
  memset(part_of(exec, state, "plain"), 0xFF, PLAIN_BYTES);
  assert_memory_equal(state_owner_part(copy), zeros, engine->options.owner_bytes);
  assert_memory_equal(part_of(exec, copy, "plain"), text, PLAIN_BYTES);
  assert_int_equal(*count_of(exec, state), 7);
  struct map seen = {0};
  exec_mark(exec, &seen, copy);
  map_free(&seen);
  exec_release(exec, copy);
  exec_release(exec, state);
  assert_notes(engine, "whole mark release release ");
  engine_explore(engine);
  assert_notes(engine, "fork release release ");
  engine_free(engine);
}

// `plain` does not even listen.
static void any_byte_of_a_part_with_no_agree_blocks_a_merge(void **unused) {
  (void)unused;
  struct engine *engine = engine_with(TABLE(&counter, &plain, &a), NULL);
  struct exec *exec = engine->exec;
  struct state *state = engine_start(engine), *copy = exec_copy(exec, state);
  for (size_t i = 0; i < PLAIN_BYTES; i++) {
    part_of(exec, copy, "plain")[i] = 1;
    assert_false(states_can_merge(exec, state, copy));
    assert_false(states_go_on_alike(exec, state, copy));
    part_of(exec, state, "plain")[i] = 1;
    assert_true(states_can_merge(exec, state, copy));
    assert_true(states_go_on_alike(exec, state, copy));
  }
  exec_release(exec, copy);
  exec_release(exec, state);
  engine_free(engine);
}

static void a_part_with_agree_decides_and_is_merged(void **unused) {
  (void)unused;
  struct engine *engine = engine_with(TABLE(&plain, &counter), NULL);
  struct exec *exec = engine->exec;
  struct state *state = engine_start(engine), *copy = exec_copy(exec, state);
  *count_of(exec, copy) = 3;
  assert_false(states_can_merge(exec, state, copy));
  *count_of(exec, state) = 5;
  assert_true(states_can_merge(exec, state, copy));
  states_merge(exec, state, copy);
  assert_int_equal(*count_of(exec, state), 8);
  exec_release(exec, copy);
  exec_release(exec, state);
  engine_free(engine);
}

// Returns the count that an executor with those features gets, or -1 if it refuses the state.
static int count_after_rebuilding(uint8_t count, const struct feature *const *features,
                                  const char *notes) {
  struct engine *from = engine_with(TABLE(&counter, &plain), NULL),
                *to = engine_with(features, NULL);
  struct state *state = engine_start(from);
  byte_vector item = {0};
  *count_of(from->exec, state) = count;
  engine_save(from, state, &item);
  exec_release(from->exec, state);
  state = engine_rebuild(to, &item);
  int rebuilt = state ? *count_of(to->exec, state) : -1;
  assert_notes(to, notes);
  if (state)
    exec_release(to->exec, state);
  VECTOR_FREE(item);
  engine_free(from);
  engine_free(to);
  return rebuilt;
}

static void a_part_is_saved_under_the_name_of_its_feature(void **unused) {
  (void)unused;
  assert_int_equal(count_after_rebuilding(150, TABLE(&switcher, &plain, &counter), "load "), 150);
  assert_int_equal(count_after_rebuilding(0, TABLE(&counter), "nothing "), 0);
  assert_int_equal(count_after_rebuilding(TOO_MANY, TABLE(&counter), "load release "), -1);
  assert_int_equal(count_after_rebuilding(150, TABLE(&plain), ""), -1);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(events_are_heard_in_the_order_of_the_table),
      cmocka_unit_test(a_stopped_event_reaches_no_later_feature_nor_the_executor),
      cmocka_unit_test(a_feature_that_listens_later_keeps_its_place),
      cmocka_unit_test(the_builtin_of_an_absent_feature_loses_the_path),
      cmocka_unit_test(the_table_may_be_full),
      cmocka_unit_test(each_state_has_parts_of_its_own),
      cmocka_unit_test(any_byte_of_a_part_with_no_agree_blocks_a_merge),
      cmocka_unit_test(a_part_with_agree_decides_and_is_merged),
      cmocka_unit_test(a_part_is_saved_under_the_name_of_its_feature),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
