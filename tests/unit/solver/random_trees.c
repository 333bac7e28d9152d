// Each stage alone, each left out, and all together, on random trees of paths.
#include "support_trees.h"

static struct counters check_with(technique_set techniques, uint64_t seed) {
  struct solver_options options = {.techniques = techniques};
  check_random_trees(options, ORACLE_Z3, seed, 1);
  return check_random_trees(options, ORACLE_EXHAUSTIVE, seed, 20);
}

static void the_whole_chain_agrees_with_z3(void **unused) {
  (void)unused;
  struct counters counters = check_random_trees(default_options(), ORACLE_Z3, 1, 8);
  assert_true(counters.stages[STAGE_FACTS].answers && counters.stages[STAGE_LOCAL_SEARCH].answers &&
              counters.stages[STAGE_ENUMERATION].answers);
}

static void the_whole_chain_agrees_with_brute_force(void **unused) {
  (void)unused;
  struct counters counters = check_random_trees(default_options(), ORACLE_EXHAUSTIVE, 2, 200);
  assert_true(counters.stages[STAGE_CORE_CACHE].answers &&
              counters.stages[STAGE_ORDER_GRAPH].answers);
}

static void each_stage_is_right_alone(void **unused) {
  (void)unused;
  struct counters bare = check_with(0, 3);
  assert_true(bare.sat_queries);
  assert_int_equal(bare.stages[STAGE_VALUE_SETS].answers + bare.stages[STAGE_LOCAL_SEARCH].answers +
                       bare.stages[STAGE_CORE_CACHE].answers,
                   0);
  assert_true(check_with(just(TECHNIQUE_FACTS), 3).stages[STAGE_FACTS].answers >
              bare.stages[STAGE_FACTS].answers);
  assert_true(check_with(just(TECHNIQUE_SET_CACHE), 3).set_cache_misses < bare.set_cache_misses);
  assert_true(check_with(just(TECHNIQUE_INDEPENDENCE), 4).sat_queries);
  assert_true(check_with(just(TECHNIQUE_VALUE_SETS), 5).stages[STAGE_VALUE_SETS].answers);
  assert_true(check_with(just(TECHNIQUE_ORDER_GRAPH), 6).stages[STAGE_ORDER_GRAPH].answers);
  assert_true(check_with(just(TECHNIQUE_LOCAL_SEARCH), 7).stages[STAGE_LOCAL_SEARCH].answers);
  assert_true(check_with(just(TECHNIQUE_ENUMERATION), 8).stages[STAGE_ENUMERATION].answers);
  assert_true(check_with(just(TECHNIQUE_INTEGERS), 11).stages[STAGE_INTEGERS].answers);
  assert_true(check_with(just(TECHNIQUE_QUERY_CACHE), 9).stages[STAGE_CORE_CACHE].answers);
  assert_true(check_with(just(TECHNIQUE_MODEL_CACHE), 10).stages[STAGE_MODEL_CACHE].answers);
}

// A solver for each tree, so that no stage is left without a budget for long.
static void check_shared_stage(enum technique technique, enum stage stage) {
  technique_set helpers =
      just(TECHNIQUE_INDEPENDENCE) | just(TECHNIQUE_VALUE_SETS) | just(TECHNIQUE_QUERY_CACHE);
  uint64_t answers[2] = {0};
  for (uint64_t seed = 0; seed < 160; seed++) {
    struct solver_options options = {.techniques = just(technique) | (seed % 4 ? helpers : 0)};
    enum oracle oracle = seed < 10 ? ORACLE_Z3 : ORACLE_EXHAUSTIVE;
    answers[oracle] += check_random_trees(options, oracle, 100 + seed, 1).stages[stage].answers;
  }
  print_message("%lu answers held to Z3, %lu to brute force\n", (unsigned long)answers[ORACLE_Z3],
                (unsigned long)answers[ORACLE_EXHAUSTIVE]);
  assert_true(answers[ORACLE_Z3] >= 10 && answers[ORACLE_EXHAUSTIVE] >= 200);
}

static void diagrams_are_right(void **unused) {
  (void)unused;
  check_shared_stage(TECHNIQUE_DIAGRAMS, STAGE_DIAGRAMS);
}

static void bit_slicing_is_right(void **unused) {
  (void)unused;
  check_shared_stage(TECHNIQUE_BIT_SLICING, STAGE_BIT_SLICING);
}

static void congruence_is_right(void **unused) {
  (void)unused;
  check_shared_stage(TECHNIQUE_CONGRUENCE, STAGE_CONGRUENCE);
}

static void any_technique_can_be_left_out(void **unused) {
  (void)unused;
  for (unsigned technique = 0; technique < TECHNIQUE_COUNT; technique++) {
    struct solver_options options = {.techniques = techniques_default() & ~just(technique)};
    assert_true(check_random_trees(options, ORACLE_EXHAUSTIVE, 20 + technique, 12).queries);
  }
}

static void each_back_end_can_be_chosen(void **unused) {
  (void)unused;
  technique_set techniques = just(TECHNIQUE_INDEPENDENCE) | just(TECHNIQUE_VALUE_SETS) |
                             just(TECHNIQUE_FACTS) | just(TECHNIQUE_QUERY_CACHE);
  struct counters sat =
      check_random_trees((struct solver_options){.backend = BACKEND_SAT, .techniques = techniques},
                         ORACLE_EXHAUSTIVE, 50, 100);
  assert_true(sat.sat_queries && !sat.z3_queries);
  struct counters z3 =
      check_random_trees((struct solver_options){.backend = BACKEND_Z3, .techniques = techniques},
                         ORACLE_EXHAUSTIVE, 51, 3);
  assert_true(z3.z3_queries && !z3.sat_queries);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_whole_chain_agrees_with_brute_force),
      cmocka_unit_test(the_whole_chain_agrees_with_z3),
      cmocka_unit_test(each_stage_is_right_alone),
      cmocka_unit_test(diagrams_are_right),
      cmocka_unit_test(bit_slicing_is_right),
      cmocka_unit_test(congruence_is_right),
      cmocka_unit_test(any_technique_can_be_left_out),
      cmocka_unit_test(each_back_end_can_be_chosen),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
