// The questions that each stage is there for, which must be answered with no back end.
#include "support_bench.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static int set_up(void **state) {
  *state = xmalloc(sizeof(struct bench));
  bench_open(*state, default_options());
  return 0;
}

static int tear_down(void **state) {
  bench_close(*state);
  free(*state);
  return 0;
}

static void assert_quickly(struct bench *bench, term_t condition, enum answer expected) {
  assert_int_equal(bench_ask(bench, condition, EFFORT_QUICK), expected);
}

static void assert_range(struct bench *bench, term_t term, uint64_t low, uint64_t high) {
  struct bounds bounds = solver_bounds(bench->solver, bench->path, term);
  assert_int_equal(bounds.low, low);
  assert_int_equal(bounds.high, high);
}

static term_t binary(struct bench *bench, enum term_op op, term_t left, term_t right) {
  return term_binary(bench->terms, op, left, right);
}

static term_t at_least(struct bench *bench, enum term_op less, term_t term, uint64_t least) {
  return term_not(bench->terms, bench_with(bench, less, term, least));
}

static void a_branch_on_one_byte_needs_only_its_domain(void **state) {
  struct bench *bench = *state;
  term_t byte = bench_word(bench, 999999, 1);
  bench_assume(bench, at_least(bench, TERM_ULT, byte, 'a'));
  struct branch branch = solver_branch(bench->solver, &bench->path,
                                       bench_with(bench, TERM_EQ, byte, 'x'), EFFORT_QUICK);
  assert_false(branch.taken);
  assert_int_equal(branch.other, ANSWER_FEASIBLE);
  uint8_t bytes[3];
  path_read_inputs(branch.other_path, 999998, 3, bytes);
  assert_memory_equal(bytes, "\0x\0", 3);
  path_release(bench->solver, branch.other_path);
  assert_quickly(bench, bench_with(bench, TERM_EQ, byte, '0'), ANSWER_INFEASIBLE);
  assert_int_equal(bench->counters.stages[STAGE_LOCAL_SEARCH].answers +
                       bench->counters.stages[STAGE_ENUMERATION].answers,
                   0);
}

static void a_range_on_a_compound_term_bounds_what_is_built_on_it(void **state) {
  struct bench *bench = *state;
  term_t product = binary(bench, TERM_MUL, bench_word(bench, 0, 4), bench_word(bench, 4, 4));
  term_t small = bench_with(bench, TERM_SLT, product, 10);
  bench_assume(bench, binary(bench, TERM_AND, small, at_least(bench, TERM_SLT, product, 0)));
  term_t index = term_convert(bench->terms, TERM_SEXT, product, 64);
  assert_range(bench, bench_with(bench, TERM_MUL, index, 12), 0, 108);
  assert_quickly(bench, bench_with(bench, TERM_EQ, product, 10), ANSWER_INFEASIBLE);
  assert_int_equal(bench->counters.stages[STAGE_FACTS].answers, 1);
}

static void signed_ranges_rule_out_overflow(void **state) {
  struct bench *bench = *state;
  term_t words[2] = {bench_word(bench, 0, 4), bench_word(bench, 4, 4)};
  for (unsigned i = 0; i < 2; i++) {
    bench_assume(bench, bench_with(bench, TERM_SLT, words[i], 1000));
    bench_assume(bench, at_least(bench, TERM_SLT, words[i], -1000));
  }
  term_t sum = binary(bench, TERM_ADD, words[0], words[1]);
  assert_quickly(bench, binary(bench, TERM_SMUL_OVERFLOWS, sum, words[1]), ANSWER_INFEASIBLE);
  assert_int_equal(bench->counters.stages[STAGE_FACTS].answers, 1);
}

static void an_index_below_a_bounded_length_is_bounded(void **state) {
  struct bench *bench = *state;
  term_t index = bench_word(bench, 0, 4), length = bench_word(bench, 4, 4);
  bench_assume(bench, bench_with(bench, TERM_ULT, length, 1000));
  bench_assume(bench, binary(bench, TERM_ULT, index, length));
  assert_range(bench, index, 0, 998);
}

static void a_counting_loop_leaves_one_constraint(void **state) {
  struct bench *bench = *state;
  term_t count = bench_word(bench, 0, 4);
  for (uint64_t i = 0; i < 20000; i++) {
    term_t left = bench_with(bench, TERM_SUB, count, i);
    bench_assume(bench, term_not(bench->terms, bench_with(bench, TERM_EQ, left, 0)));
  }
  assert_range(bench, count, 20000, UINT32_MAX);
  assert_int_equal(bench->counters.backend_queries, 0);
}

static void comparisons_chain(void **state) {
  struct bench *bench = *state;
  for (uint32_t i = 0; i < 9; i++)
    bench_assume(bench, binary(bench, TERM_SLT, bench_word(bench, 4 * i + 4, 4),
                               bench_word(bench, 4 * i, 4)));
  term_t first = bench_word(bench, 0, 4), last = bench_word(bench, 36, 4);
  assert_quickly(bench, binary(bench, TERM_EQ, first, last), ANSWER_INFEASIBLE);
  assert_int_equal(bench->counters.stages[STAGE_ORDER_GRAPH].answers, 1);
  assert_quickly(bench, bench_with(bench, TERM_EQ, last, 123456), ANSWER_FEASIBLE);
  assert_int_equal(bench->counters.backend_queries, 0);
}

static void a_sum_is_ordered_only_if_it_cannot_wrap(void **state) {
  struct bench *bench = *state;
  term_t x = bench_word(bench, 0, 4), y = bench_word(bench, 4, 4);
  bench_assume(bench, binary(bench, TERM_SLT, y, x));
  term_t falls = binary(bench, TERM_SLT, bench_with(bench, TERM_ADD, x, 3), y);
  bench_assume(bench, bench_with(bench, TERM_SLT, x, INT32_MAX - 1));
  assert_int_equal(bench_ask(bench, falls, EFFORT_FULL), ANSWER_FEASIBLE);
  bench_assume(bench, bench_with(bench, TERM_SLT, x, INT32_MAX - 2));
  assert_quickly(bench, falls, ANSWER_INFEASIBLE);
  assert_int_equal(bench->counters.stages[STAGE_ORDER_GRAPH].answers, 1);
}

static void the_last_byte_can_complete_a_hash(void **state) {
  struct bench *bench = *state;
  bench_close(bench);
  bench_open(bench, (struct solver_options){.techniques = just(TECHNIQUE_ENUMERATION)});
  term_t entries[256], hash = term_constant(bench->terms, 8, 0);
  for (unsigned i = 0; i < COUNT_OF(entries); i++)
    entries[i] = term_constant(bench->terms, 8, (i * 167 + 13) ^ (i * 167 + 13) % 256 >> 3);
  for (uint32_t i = 0; i < 20; i++)
    hash = term_table(bench->terms, entries, COUNT_OF(entries),
                      binary(bench, TERM_XOR, hash, bench_word(bench, i, 1)));
  for (uint64_t wanted = 0; wanted < 256; wanted++)
    assert_quickly(bench, bench_with(bench, TERM_EQ, hash, wanted), ANSWER_FEASIBLE);
  assert_true(bench->counters.stages[STAGE_ENUMERATION].answers);
}

static void a_model_changes_only_what_it_must(void **state) {
  struct bench *bench = *state;
  enum { BYTES = 3000, MIDDLE = 1500 };
  for (uint32_t i = 0; i + 1 < BYTES; i++) {
    term_t same = binary(bench, TERM_EQ, bench_word(bench, i, 1), bench_word(bench, i + 1, 1));
    bench_assume(bench, term_not(bench->terms, same));
  }
  uint8_t before[BYTES], after[BYTES];
  path_read_inputs(bench->path, 0, BYTES, before);
  uint64_t sets_seen = bench->counters.set_cache_hits;
  bench_assume(bench, bench_with(bench, TERM_EQ, bench_word(bench, MIDDLE, 1), 200));
  assert_in_range(bench->counters.set_cache_hits - sets_seen, 1, 200);
  path_read_inputs(bench->path, 0, BYTES, after);
  before[MIDDLE] = 200;
  assert_memory_equal(before, after, BYTES);
}

// One end of the chain decides the other, far beyond the constraints that are gathered first.
static void distant_constraints_are_reached(void **state) {
  struct bench *bench = *state;
  enum { LAST = 700 };
  for (uint32_t i = 0; i < LAST; i++)
    bench_assume(bench,
                 binary(bench, TERM_EQ, bench_word(bench, i, 1), bench_word(bench, i + 1, 1)));
  bench_assume(bench, bench_with(bench, TERM_ULT, bench_word(bench, LAST, 1), 100));
  term_t first = bench_word(bench, 0, 1);
  assert_int_equal(bench_ask(bench, bench_with(bench, TERM_EQ, first, 100), EFFORT_FULL),
                   ANSWER_INFEASIBLE);
  bench_assume(bench, bench_with(bench, TERM_EQ, first, 99));
  assert_int_equal(path_evaluate(bench->solver, bench->path, bench_word(bench, LAST, 1)), 99);
}

static void a_constraint_on_many_bytes_binds_each_of_them(void **state) {
  struct bench *bench = *state;
  term_t any = term_constant(bench->terms, 8, 0);
  for (uint32_t i = 0; i < 100; i++)
    any = binary(bench, TERM_OR, any, bench_word(bench, 50 + 7 * i, 1));
  bench_assume(bench, bench_with(bench, TERM_ULT, any, 16));
  for (uint32_t input = 40; input < 760; input += 31) {
    bool is_read = input >= 50 && input < 750 && (input - 50) % 7 == 0;
    term_t large = bench_with(bench, TERM_EQ, bench_word(bench, input, 1), 16);
    assert_int_equal(bench_ask(bench, large, EFFORT_FULL),
                     is_read ? ANSWER_INFEASIBLE : ANSWER_FEASIBLE);
  }
}

static void a_core_serves_paths_with_other_constraints(void **state) {
  struct bench *bench = *state;
  bench_close(bench); // diagrams would answer both questions, and need no core
  bench_open(bench, (struct solver_options){.techniques =
                                                techniques_default() & ~just(TECHNIQUE_DIAGRAMS)});
  term_t x = bench_word(bench, 0, 4), y = bench_word(bench, 4, 4);
  bench_assume(bench, bench_with(bench, TERM_EQ, binary(bench, TERM_XOR, x, y), 0x12345679));
  term_t even_sum = bench_with(bench, TERM_EQ, binary(bench, TERM_ADD, x, y), 0x55555554);
  struct path *earlier = path_share(bench->path);
  bench_assume(bench, binary(bench, TERM_ULT, x, y));
  assert_int_equal(bench_ask(bench, even_sum, EFFORT_FULL), ANSWER_INFEASIBLE);
  assert_int_equal(solver_extend(bench->solver, earlier, even_sum, EFFORT_QUICK, NULL),
                   ANSWER_INFEASIBLE);
  assert_int_equal(bench->counters.stages[STAGE_CORE_CACHE].answers, 1);
  path_release(bench->solver, earlier);
}

static term_t real(struct bench *bench, double value) {
  uint64_t bits = 0;
  memcpy(&bits, &value, sizeof bits);
  return term_constant(bench->terms, 64, bits);
}

static void easy_floating_point_needs_no_back_end(void **state) {
  struct bench *bench = *state;
  term_t x = bench_word(bench, 0, 8), y = bench_word(bench, 8, 8);
  term_t line = binary(bench, TERM_FADD, binary(bench, TERM_FMUL, x, real(bench, 3.5)), y);
  assert_quickly(bench, term_not(bench->terms, binary(bench, TERM_FEQ, x, x)), ANSWER_FEASIBLE);
  assert_quickly(bench, binary(bench, TERM_FEQ, line, real(bench, INFINITY)), ANSWER_FEASIBLE);
  bench_assume(bench, binary(bench, TERM_FLT, real(bench, 100), x));
  bench_assume(bench, binary(bench, TERM_FLT, y, real(bench, -1)));
  bench_assume(bench, binary(bench, TERM_FEQ, line, real(bench, 42)));
  assert_int_equal(bench->counters.backend_queries, 0);
  assert_int_equal(bench_ask(bench, binary(bench, TERM_FLT, x, real(bench, 5)), EFFORT_FULL),
                   ANSWER_INFEASIBLE);
}

static void deep_terms_and_long_paths_do_not_overflow_the_stack(void **state) {
  struct bench *bench = *state;
  term_t hash = bench_word(bench, 0, 2), other = bench_word(bench, 2, 2);
  for (uint64_t i = 0; i < 200000; i++)
    hash = binary(bench, TERM_XOR, bench_with(bench, TERM_ADD, hash, 2 * i + 1), other);
  struct branch branch = solver_branch(bench->solver, &bench->path,
                                       bench_with(bench, TERM_ULT, hash, 9), EFFORT_QUICK);
  assert_int_not_equal(branch.other, ANSWER_INFEASIBLE);
  path_release(bench->solver, branch.other_path);
  term_t word = bench_word(bench, 8, 4);
  for (uint64_t i = 1; i < 200000; i++)
    bench_assume(bench, term_not(bench->terms, bench_with(bench, TERM_EQ, word, 2 * i)));
  assert_int_equal(bench_ask(bench, bench_with(bench, TERM_EQ, word, 1000), EFFORT_QUICK),
                   ANSWER_INFEASIBLE);
}

int main(void) {
#define STAGE_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)
  const struct CMUnitTest tests[] = {
      STAGE_TEST(a_branch_on_one_byte_needs_only_its_domain),
      STAGE_TEST(a_range_on_a_compound_term_bounds_what_is_built_on_it),
      STAGE_TEST(signed_ranges_rule_out_overflow),
      STAGE_TEST(an_index_below_a_bounded_length_is_bounded),
      STAGE_TEST(a_counting_loop_leaves_one_constraint),
      STAGE_TEST(comparisons_chain),
      STAGE_TEST(a_sum_is_ordered_only_if_it_cannot_wrap),
      STAGE_TEST(the_last_byte_can_complete_a_hash),
      STAGE_TEST(a_model_changes_only_what_it_must),
      STAGE_TEST(distant_constraints_are_reached),
      STAGE_TEST(a_constraint_on_many_bytes_binds_each_of_them),
      STAGE_TEST(a_core_serves_paths_with_other_constraints),
      STAGE_TEST(easy_floating_point_needs_no_back_end),
      STAGE_TEST(deep_terms_and_long_paths_do_not_overflow_the_stack),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
