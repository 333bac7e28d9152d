// A solver for tests.
#include "support_bench.h"

#include "term/support_generator.h"

void bench_open(struct bench *bench, struct solver_options options) {
  *bench = (struct bench){.terms = terms_new()};
  bench->solver = solver_new(bench->terms, &bench->pool, &bench->counters, &options);
  bench->path = path_new(bench->solver);
}

void bench_close(struct bench *bench) {
  path_release(bench->solver, bench->path);
  solver_free(bench->solver);
  terms_free(bench->terms);
  pool_drain(&bench->pool);
  assert_int_equal(bench->pool.bytes, 0);
  assert_int_equal(bench->counters.wrong_models, 0);
}

term_t bench_word(struct bench *bench, uint32_t first, unsigned bytes) {
  return input_word(bench->terms, first, bytes);
}

term_t bench_with(struct bench *bench, enum term_op op, term_t left, uint64_t right) {
  term_t constant = term_constant(bench->terms, term_width(bench->terms, left), right);
  return term_binary(bench->terms, op, left, constant);
}

void bench_assume(struct bench *bench, term_t condition) {
  if (path_evaluate(bench->solver, bench->path, condition)) {
    path_constrain(bench->solver, &bench->path, condition);
    return;
  }
  struct path *extended = NULL;
  assert_int_equal(solver_extend(bench->solver, bench->path, condition, EFFORT_FULL, &extended),
                   ANSWER_FEASIBLE);
  assert_true(path_evaluate(bench->solver, extended, condition));
  path_release(bench->solver, bench->path);
  bench->path = extended;
}

enum answer bench_ask(struct bench *bench, term_t condition, enum effort effort) {
  struct path *extended = NULL;
  enum answer answer = solver_extend(bench->solver, bench->path, condition, effort, &extended);
  if (answer == ANSWER_FEASIBLE)
    assert_true(path_evaluate(bench->solver, extended, condition));
  path_release(bench->solver, extended);
  return answer;
}
