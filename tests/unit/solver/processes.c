// The solvers that are other programs, against Z3's value of the same term before any rewriting.
#include "base/system/file.h"
#include "solver/backend/backend.h"
#include "solver/backend/smtlib.h"
#include "term/support_cmocka.h"
#include "term/support_generator.h"

#include <string.h>

enum { INPUTS = 12, MOST_WORDS = 4, PROBLEMS = 25, SAMPLES = 12 };

// With the inputs held, the terms can have Z3's values and no others.
static void check_problem(struct generator *generator, struct backend *backend) {
  struct terms *terms = generator->terms;
  uint8_t bytes[INPUTS];
  term_t conditions[INPUTS + 1], all_right = TERM_TRUE;
  for (uint32_t i = 0; i < INPUTS; i++) {
    bytes[i] = (uint8_t)random_word(&generator->random, 8);
    conditions[i] =
        term_binary(terms, TERM_EQ, term_input(terms, i), term_constant(terms, 8, bytes[i]));
  }
  for (unsigned i = 0; i < SAMPLES; i++) {
    struct sample sample = random_sample(generator, random_width(generator), 1 + i % 4);
    uint64_t words[MOST_WORDS] = {0};
    mirror_evaluate(generator, sample.mirror, bytes, words);
    term_t value = term_wide_constant(terms, term_width(terms, sample.term), words);
    all_right =
        term_binary(terms, TERM_AND, all_right, term_binary(terms, TERM_EQ, sample.term, value));
  }
  struct problem problem = {conditions, COUNT_OF(conditions)};
  conditions[INPUTS] = all_right;
  assert_int_equal(backend_check(backend, problem, EFFORT_FULL, (struct deadline){0}),
                   ANSWER_FEASIBLE);
  for (uint32_t i = 0; i < INPUTS; i++) {
    uint8_t byte = 0;
    assert_true(backend_input(backend, i, &byte));
    assert_int_equal(byte, bytes[i]);
  }
  conditions[INPUTS] = term_not(terms, all_right);
  assert_int_equal(backend_check(backend, problem, EFFORT_FULL, (struct deadline){0}),
                   ANSWER_INFEASIBLE);
}

static void check_backend(struct terms *terms, enum solver_backend kind) {
  if (!file_is_on_path(solver_backend_program(kind)))
    skip();
  struct counters counters = {0};
  struct backend *backend = backend_new(kind, terms, &counters);
  for (unsigned max_width = 9; max_width <= 72; max_width *= 8) {
    struct generator generator = generator_new(terms, max_width, INPUTS, max_width);
    for (unsigned i = 0; i < PROBLEMS; i++)
      check_problem(&generator, backend);
    generator_free(&generator);
  }
  assert_int_equal(counters.process_queries, 4 * PROBLEMS);
  backend_free(backend);
}

static void cvc5_agrees(void **terms) { check_backend(*terms, BACKEND_CVC5); }
static void boolector_agrees(void **terms) { check_backend(*terms, BACKEND_BOOLECTOR); }
static void stp_agrees(void **terms) { check_backend(*terms, BACKEND_STP); }
static void bitwuzla_agrees(void **terms) { check_backend(*terms, BACKEND_BITWUZLA); }

static struct smtlib_reply reply_of(const char *text, size_t length) {
  return (struct smtlib_reply){(const uint8_t *)text, (const uint8_t *)text + length};
}

static void a_model_is_read_in_each_notation_and_only_when_whole(void **unused) {
  (void)unused;
  const char *text = "((in0 #x2a)\r\n (|in7| #b00000101) (in12 (_ bv200 8)))";
  struct map model = {0};
  for (size_t length = 0; length < strlen(text); length++)
    assert_int_equal(smtlib_read_model(reply_of(text, length), false, &model), READING_NEEDS_MORE);
  assert_int_equal(smtlib_read_model(reply_of(text, strlen(text)), false, &model), READING_DONE);
  assert_int_equal(model.count, 3);
  assert_int_equal(map_get(&model, 0 + 1), 42);
  assert_int_equal(map_get(&model, 7 + 1), 5);
  assert_int_equal(map_get(&model, 12 + 1), 200);
  map_free(&model);
}

static void only_a_whole_word_is_an_answer(void **unused) {
  (void)unused;
  static const struct {
    const char *text;
    enum reading reading;
  } cases[] = {{"\nunsat\n", READING_DONE},
               {"unsat", READING_NEEDS_MORE},
               {"unsatisfied\n", READING_NONSENSE},
               {"unsat cores are off\n", READING_NONSENSE},
               {"(error)\nunsat\n", READING_NONSENSE}};
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    struct smtlib_reply reply = reply_of(cases[i].text, strlen(cases[i].text));
    enum answer answer;
    assert_int_equal(smtlib_read_answer(&reply, &answer), cases[i].reading);
  }
}

// Each solver's case runs only when it is named, as it is in cmake/tests.cmake.
int main(int argc, char **argv) {
  if (argc > 1)
    cmocka_set_test_filter(argv[1]);
  else
    cmocka_set_skip_filter("*_agrees");
  const struct CMUnitTest tests[] = {
      TERMS_TEST(cvc5_agrees),
      TERMS_TEST(boolector_agrees),
      TERMS_TEST(stp_agrees),
      TERMS_TEST(bitwuzla_agrees),
      cmocka_unit_test(a_model_is_read_in_each_notation_and_only_when_whole),
      cmocka_unit_test(only_a_whole_word_is_an_answer),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
