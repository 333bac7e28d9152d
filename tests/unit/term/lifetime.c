// Very deep terms, and reclaiming.
#include "term/eval.h"
#include "term/support_cmocka.h"
#include "term/support_generator.h"

#include <string.h>

static const uint8_t inputs[] = {3, 200, 77, 128};

static uint64_t value_of(const struct terms *terms, term_t term) {
  struct evaluator evaluator = {0};
  evaluator_start(&evaluator, terms, read_array, inputs);
  uint64_t value = evaluate(&evaluator, term);
  evaluator_free(&evaluator);
  return value;
}

static void a_million_deep_term_is_usable(void **state) {
  struct terms *terms = *state;
  term_t step = term_convert(terms, TERM_SEXT, term_input(terms, 0), 32);
  term_t deep = term_convert(terms, TERM_ZEXT, term_input(terms, 1), 32);
  uint32_t expected = inputs[1];
  for (unsigned i = 0; i < 500000; i++) {
    deep = term_binary(terms, TERM_XOR, term_binary(terms, TERM_MUL, deep, step), step);
    expected = expected * inputs[0] ^ inputs[0];
  }
  term_mark(terms, deep);
  terms_sweep(terms);
  assert_true(terms_count(terms) > 1000000);
  assert_int_equal(value_of(terms, deep), expected);

  char text[8192] = "";
  FILE *out = fmemopen(text, sizeof text, "w");
  term_print(terms, deep, out);
  fclose(out);
  assert_non_null(strstr(text, "(xor "));
  assert_non_null(strstr(text, " ...)"));
  assert_true(strlen(text) < sizeof text / 2);

  terms_sweep(terms);
  assert_int_equal(terms_count(terms), 2);
}

// A comparison moves into each choice in turn, until the rewriter's budget ends.
static void rewriting_stops_in_a_long_chain(void **state) {
  struct terms *terms = *state;
  term_t chain = term_convert(terms, TERM_ZEXT, term_input(terms, 2), 32);
  term_t key = term_concat(terms, term_input(terms, 0), term_input(terms, 1));
  for (unsigned i = 0; i < 200000; i++)
    chain = term_ite(terms, term_binary(terms, TERM_EQ, key, term_constant(terms, 16, i % 900)),
                     term_constant(terms, 32, i), chain);
  size_t before = terms_count(terms);
  term_t test = term_binary(terms, TERM_EQ, chain, term_constant(terms, 32, inputs[2]));
  assert_true(terms_count(terms) < before + 1000);
  assert_int_equal(value_of(terms, test), true);
}

static void sweeping_keeps_marked_terms_and_reuses_the_rest(void **state) {
  struct terms *terms = *state;
  struct generator generator = generator_new(terms, 1, sizeof inputs, 100);
  struct {
    struct random seed;
    term_t term;
    uint64_t value;
  } kept[20];
  for (unsigned round = 0; round < 1000; round++) {
    size_t slot = round % COUNT_OF(kept);
    if (round >= COUNT_OF(kept)) {
      assert_int_equal(value_of(terms, kept[slot].term), kept[slot].value);
      generator.random = kept[slot].seed;
      assert_int_equal(random_sample(&generator, 32, 3).term, kept[slot].term);
    }
    generator.random = kept[slot].seed = (struct random){round};
    kept[slot].term = random_sample(&generator, 32, 3).term;
    kept[slot].value = value_of(terms, kept[slot].term);
    for (size_t i = 0; i < min_u64(round + 1, COUNT_OF(kept)); i++)
      term_mark(terms, kept[i].term);
    terms_sweep(terms);
  }
  assert_true(terms_limit(terms) < 2000);
  generator_free(&generator);
}

static void a_term_counts_for_its_first_maker(void **state) {
  struct terms *terms = *state;
  terms_add_makers(terms, 9);
  terms_set_maker(terms, 7);
  term_t a = term_input(terms, 0), b = term_input(terms, 1);
  term_t sum = term_binary(terms, TERM_ADD, a, b);
  term_binary(terms, TERM_XOR, a, b);
  terms_set_maker(terms, 8);
  assert_int_equal(term_binary(terms, TERM_ADD, a, b), sum);
  term_t product = term_binary(terms, TERM_MUL, sum, sum);
  term_note_use(terms, product);
  term_note_use(terms, sum);
  assert_int_equal(terms_tally(terms, 7).made, 2);
  assert_int_equal(terms_tally(terms, 7).used, 1);
  assert_int_equal(terms_tally(terms, 8).made, 1);
  assert_int_equal(terms_tally(terms, 8).used, 1);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TERMS_TEST(a_million_deep_term_is_usable),
      TERMS_TEST(rewriting_stops_in_a_long_chain),
      TERMS_TEST(sweeping_keeps_marked_terms_and_reuses_the_rest),
      TERMS_TEST(a_term_counts_for_its_first_maker),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
