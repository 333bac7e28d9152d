// The Z3 back end's answers, models and limits.
#include "solver/backend/z3/backend.h"
#include "term/eval.h"
#include "term/support_cmocka.h"
#include "term/support_generator.h"

#include <pthread.h>
#include <unistd.h>

// Factoring the square of the prime 2^61 - 1, which Z3 does not finish.
static term_t hard_condition(struct terms *terms) {
  term_t a = term_convert(terms, TERM_ZEXT, input_word(terms, 0, 8), 128);
  term_t b = term_convert(terms, TERM_ZEXT, input_word(terms, 8, 8), 128);
  term_t prime = term_constant(terms, 128, width_mask(61));
  return term_binary(terms, TERM_EQ, term_binary(terms, TERM_MUL, a, b),
                     term_binary(terms, TERM_MUL, prime, prime));
}

static void assert_still_answers(struct terms *terms, struct z3_backend *backend) {
  term_t easy = term_binary(terms, TERM_EQ, term_input(terms, 0), term_constant(terms, 8, 42));
  assert_int_equal(z3_backend_check(backend, &easy, 1, 100000, (struct deadline){0}),
                   ANSWER_FEASIBLE);
  assert_int_equal(z3_backend_input(backend, 0), 42);
  assert_int_equal(z3_backend_input(backend, 1), 0);
}

static void answers_match_enumeration_across_sweeps(void **state) {
  struct terms *terms = *state;
  struct generator generator = generator_new(terms, 1, 1, 16);
  struct z3_backend *backend = z3_backend_new(terms);
  struct evaluator evaluator = {0};
  for (unsigned round = 0; round < 200; round++) {
    term_t condition = random_sample(&generator, 1, 3).term;
    bool holds[256];
    bool is_feasible = false;
    for (unsigned value = 0; value < COUNT_OF(holds); value++) {
      uint8_t byte = (uint8_t)value;
      evaluator_start(&evaluator, terms, read_array, &byte);
      holds[value] = evaluate(&evaluator, condition);
      is_feasible |= holds[value];
    }
    assert_int_equal(z3_backend_check(backend, &condition, 1, 0, (struct deadline){0}),
                     is_feasible ? ANSWER_FEASIBLE : ANSWER_INFEASIBLE);
    assert_true(!is_feasible || holds[z3_backend_input(backend, 0)]);
    term_mark(terms, condition);
    z3_backend_purge(backend);
    terms_sweep(terms);
    if (round % 64 == 63)
      z3_backend_shrink(backend);
  }
  evaluator_free(&evaluator);
  z3_backend_free(backend);
  generator_free(&generator);
}

static void a_float_equation_is_solved(void **state) {
  struct terms *terms = *state;
  struct z3_backend *backend = z3_backend_new(terms);
  term_t sum =
      term_binary(terms, TERM_FADD, input_word(terms, 0, 4), term_constant(terms, 32, 0x3F800000));
  term_t is_three = term_binary(terms, TERM_EQ, sum, term_constant(terms, 32, 0x40400000));
  assert_int_equal(z3_backend_check(backend, &is_three, 1, 0, (struct deadline){0}),
                   ANSWER_FEASIBLE);
  uint64_t bits = 0;
  for (uint32_t i = 0; i < 4; i++)
    bits |= (uint64_t)z3_backend_input(backend, i) << 8 * i;
  assert_int_equal(term_float_word(TERM_FADD, 32, 32, bits, 0x3F800000), 0x40400000);
  z3_backend_free(backend);
}

static void limits_give_unknown(void **state) {
  struct terms *terms = *state;
  struct z3_backend *backend = z3_backend_new(terms);
  term_t hard = hard_condition(terms);
  assert_int_equal(z3_backend_check(backend, &hard, 1, 200000, (struct deadline){0}),
                   ANSWER_UNKNOWN);
  assert_still_answers(terms, backend);
  assert_int_equal(
      z3_backend_check(backend, &hard, 1, 0, deadline_within((struct deadline){0}, 0.05)),
      ANSWER_UNKNOWN);
  assert_still_answers(terms, backend);
  z3_backend_free(backend);
}

static void *stop_soon(void *stop) {
  usleep(100000);
  *(atomic_int *)stop = 1;
  return NULL;
}

static void the_stop_flag_ends_a_check(void **state) {
  struct terms *terms = *state;
  atomic_int stop = 0;
  struct z3_backend *backend = z3_backend_new(terms);
  term_t hard = hard_condition(terms);
  pthread_t stopper;
  assert_int_equal(pthread_create(&stopper, NULL, stop_soon, &stop), 0);
  assert_int_equal(z3_backend_check(backend, &hard, 1, 0, (struct deadline){.stop = &stop}),
                   ANSWER_UNKNOWN);
  pthread_join(stopper, NULL);
  stop = 0;
  assert_still_answers(terms, backend);
  z3_backend_free(backend);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TERMS_TEST(answers_match_enumeration_across_sweeps),
      TERMS_TEST(a_float_equation_is_solved),
      TERMS_TEST(limits_give_unknown),
      TERMS_TEST(the_stop_flag_ends_a_check),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
