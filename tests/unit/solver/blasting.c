// The bit-blaster, against Z3's value of the same term before any rewriting.
#include "solver/backend/sat_backend.h"
#include "term/node.h"
#include "term/support_cmocka.h"
#include "term/support_generator.h"

enum { INPUTS = 12, MOST_WORDS = 4 };

// With the inputs held, the term can have Z3's value and no other.
static void check_sample(struct generator *generator, struct sat_backend *sat,
                         struct sample sample) {
  struct terms *terms = generator->terms;
  uint8_t bytes[INPUTS];
  term_t conditions[INPUTS + 1];
  for (uint32_t i = 0; i < INPUTS; i++) {
    bytes[i] = (uint8_t)random_word(&generator->random, 8);
    conditions[i] =
        term_binary(terms, TERM_EQ, term_input(terms, i), term_constant(terms, 8, bytes[i]));
  }
  uint64_t words[MOST_WORDS] = {0};
  mirror_evaluate(generator, sample.mirror, bytes, words);
  term_t value = term_wide_constant(terms, term_width(terms, sample.term), words);
  conditions[INPUTS] = term_binary(terms, TERM_EQ, sample.term, value);
  assert_int_equal(sat_backend_load(sat, conditions, INPUTS + 1, (struct deadline){0}), SAT_LOADED);
  assert_int_equal(sat_backend_solve(sat, 0), ANSWER_FEASIBLE);
  for (uint32_t i = 0; i < INPUTS; i++) {
    uint8_t byte = 0;
    assert_true(sat_backend_input(sat, term_input(terms, i), &byte));
    assert_int_equal(byte, bytes[i]);
  }
  conditions[INPUTS] = term_not(terms, conditions[INPUTS]);
  assert_int_equal(sat_backend_load(sat, conditions, INPUTS + 1, (struct deadline){0}), SAT_LOADED);
  assert_int_equal(sat_backend_solve(sat, 0), ANSWER_INFEASIBLE);
  assert_true(sat_backend_needed(sat, INPUTS));
}

static void check_random_terms(struct terms *terms, uint64_t seed, unsigned max_width,
                               unsigned count) {
  struct generator generator = generator_new(terms, seed, INPUTS, max_width);
  struct counters counters = {0};
  struct sat_backend *sat = sat_backend_new(terms, &counters);
  for (unsigned i = 0; i < count; i++) {
    struct sample sample = random_sample(&generator, random_width(&generator), 1 + i % 4);
    for (unsigned round = 0; round < 3; round++)
      check_sample(&generator, sat, sample);
  }
  // Instances are shared between questions, and also replaced.
  assert_in_range(counters.sat_instances, 2, count);
  sat_backend_free(sat);
  generator_free(&generator);
}

static void narrow_terms_have_their_values(void **terms) { check_random_terms(*terms, 1, 9, 2500); }
static void words_have_their_values(void **terms) { check_random_terms(*terms, 2, 64, 600); }
static void wide_terms_have_their_values(void **terms) { check_random_terms(*terms, 3, 130, 120); }

// Random operands seldom lie at the edge of overflow, so every pair is tried at a small width.
static void overflow_is_exact_at_its_edges(void **state) {
  struct terms *terms = *state;
  struct counters counters = {0};
  struct sat_backend *sat = sat_backend_new(terms, &counters);
  for (unsigned width = 2; width <= 5; width++) {
    term_t x = term_extract(terms, term_input(terms, 0), 0, width);
    term_t y = term_extract(terms, term_input(terms, 1), 0, width);
    for (enum term_op op = TERM_SADD_OVERFLOWS; op <= TERM_UMUL_OVERFLOWS; op++)
      for (uint64_t pair = 0; pair < 1U << 2 * width; pair++) {
        term_t a = term_constant(terms, width, pair),
               b = term_constant(terms, width, pair >> width);
        term_t conditions[] = {term_binary(terms, TERM_EQ, x, a), term_binary(terms, TERM_EQ, y, b),
                               term_binary(terms, op, x, y)};
        sat_backend_load(sat, conditions, COUNT_OF(conditions), (struct deadline){0});
        assert_int_equal(sat_backend_solve(sat, 0) == ANSWER_FEASIBLE,
                         term_binary(terms, op, a, b) == TERM_TRUE);
      }
  }
  sat_backend_free(sat);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TERMS_TEST(narrow_terms_have_their_values),
      TERMS_TEST(words_have_their_values),
      TERMS_TEST(wide_terms_have_their_values),
      TERMS_TEST(overflow_is_exact_at_its_edges),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
