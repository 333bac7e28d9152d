// A long run of excluded values is skipped when a model is checked, and still excludes them all.
#include "support_bench.h"

enum { VALUES = 300, STRIDE = 3 };

static void check_chain(struct bench *bench, term_t subject) {
  for (uint64_t i = 0; i < VALUES; i++) {
    term_t equal = bench_with(bench, TERM_EQ, subject, STRIDE * i);
    uint64_t work = bench->counters.work;
    assert_int_equal(bench_ask(bench, equal, EFFORT_FULL), ANSWER_FEASIBLE);
    if (i == VALUES - 1) // gathering the others would count several times as much
      assert_true(bench->counters.work - work < (uint64_t)VALUES * 16);
    bench_assume(bench, term_not(bench->terms, equal));
  }
  // The facts cannot see through a product, so these reach the check of the model.
  for (uint64_t value = 0; value < (uint64_t)STRIDE * VALUES; value += 7) {
    term_t square = term_binary(bench->terms, TERM_MUL, subject, subject);
    term_t goal = term_binary(bench->terms, TERM_AND, bench_with(bench, TERM_ULT, subject, 1024),
                              bench_with(bench, TERM_EQ, square, value * value));
    assert_int_equal(bench_ask(bench, goal, EFFORT_FULL),
                     value % STRIDE ? ANSWER_FEASIBLE : ANSWER_INFEASIBLE);
  }
}

static void a_chain_of_comparisons_with_one_term(void **state) {
  (void)state;
  for (int is_sum = 0; is_sum < 2; is_sum++) {
    struct bench bench;
    bench_open(&bench, default_options());
    term_t word = bench_word(&bench, 6, 4); // in two blocks
    check_chain(&bench, is_sum ? term_binary(bench.terms, TERM_ADD, word, bench_word(&bench, 16, 4))
                               : word);
    bench_close(&bench);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(a_chain_of_comparisons_with_one_term)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
