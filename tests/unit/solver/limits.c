// Giving up: for the stop flag, a time limit, a modest effort, or a circuit that is too large.
#include "support_bench.h"

#include <pthread.h>
#include <unistd.h>

// Splitting a 128-bit product into its two 64-bit factors is far beyond any back end.
static term_t hard_condition(struct bench *bench) {
  struct terms *terms = bench->terms;
  unsigned __int128 product = (unsigned __int128)0xB5AD4ECEDA1CE2A9U * 0xD1342543DE82EF95U;
  term_t x = term_convert(terms, TERM_ZEXT, bench_word(bench, 0, 8), 128);
  term_t y = term_convert(terms, TERM_ZEXT, bench_word(bench, 8, 8), 128);
  term_t wanted = term_wide_constant(terms, 128, (uint64_t[]){product, product >> 64});
  return term_binary(terms, TERM_EQ, term_binary(terms, TERM_MUL, x, y), wanted);
}

static void *stop_soon(void *stop) {
  usleep(100 * 1000);
  atomic_store((atomic_int *)stop, 1);
  return NULL;
}

static void the_stop_flag_ends_a_query_in_each_back_end(void **unused) {
  (void)unused;
  for (enum solver_backend backend = 0; backend <= BACKEND_Z3; backend++) {
    atomic_int stop = 0;
    struct bench bench;
    bench_open(&bench, (struct solver_options){
                           .backend = backend, .techniques = techniques_default(), .stop = &stop});
    pthread_t stopper;
    assert_int_equal(pthread_create(&stopper, NULL, stop_soon, &stop), 0);
    assert_int_equal(bench_ask(&bench, hard_condition(&bench), EFFORT_FULL), ANSWER_UNKNOWN);
    pthread_join(stopper, NULL);
    bench_close(&bench);
  }
}

static void a_time_out_is_unknown_and_is_not_repeated(void **unused) {
  (void)unused;
  struct bench bench;
  bench_open(&bench,
             (struct solver_options){.techniques = techniques_default(), .max_seconds = 0.1});
  for (unsigned i = 0; i < 3; i++)
    assert_int_equal(bench_ask(&bench, hard_condition(&bench), EFFORT_FULL), ANSWER_UNKNOWN);
  assert_int_equal(bench.counters.backend_unknowns, 1);
  bench_close(&bench);
}

static void a_modest_effort_gives_up_and_keeps_the_path_for_later(void **unused) {
  (void)unused;
  struct bench bench;
  bench_open(&bench, default_options());
  term_t hard = hard_condition(&bench);
  struct branch branch = solver_branch(bench.solver, &bench.path, hard, EFFORT_MODEST);
  assert_int_equal(branch.other, ANSWER_UNKNOWN);
  assert_int_equal(bench.counters.sat_queries, 1);
  assert_int_equal(bench_ask(&bench, hard, EFFORT_QUICK), ANSWER_INFEASIBLE);
  assert_int_equal(solver_extend(bench.solver, branch.other_path, hard, EFFORT_QUICK, NULL),
                   ANSWER_UNKNOWN);
  path_release(bench.solver, branch.other_path);
  bench_close(&bench);
}

static void a_huge_circuit_is_abandoned(void **unused) {
  (void)unused;
  struct bench bench;
  bench_open(&bench, (struct solver_options){.backend = BACKEND_SAT});
  term_t x = bench_word(&bench, 0, 512), y = bench_word(&bench, 512, 512);
  term_t product = term_binary(bench.terms, TERM_MUL, x, y);
  assert_int_equal(bench_ask(&bench, bench_with(&bench, TERM_EQ, product, 6), EFFORT_FULL),
                   ANSWER_UNKNOWN);
  assert_int_equal(bench.counters.sat_queries, 0);
  bench_assume(&bench, bench_with(&bench, TERM_EQ, bench_word(&bench, 0, 2), 600));
  bench_close(&bench);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_stop_flag_ends_a_query_in_each_back_end),
      cmocka_unit_test(a_time_out_is_unknown_and_is_not_repeated),
      cmocka_unit_test(a_modest_effort_gives_up_and_keeps_the_path_for_later),
      cmocka_unit_test(a_huge_circuit_is_abandoned),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
