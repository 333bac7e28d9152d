// Random terms against their mirrors: values, bounds, the translation, and a proof for each rule.
#include "solver/backend/z3/bits.h"
#include "solver/backend/z3/translate.h"
#include "term/eval.h"
#include "term/rules.h"
#include "term/support_cmocka.h"
#include "term/support_generator.h"

#include <string.h>

enum { INPUTS = 4, MAX_WORDS = 4, PROOFS_PER_RULE = 4, PROOF_RESOURCES = 100000 };

static const char *const rule_names[] = {
#define X(NAME, example) #NAME ": " example,
    REWRITE_RULES(X)
#undef X
};

static Z3_ast translated(struct z3_translation *translation, term_t term) {
  Z3_ast result = z3_translate(translation, term, SIZE_MAX);
  return term_width(translation->terms, term) == 1 ? z3_bit_of(translation->context, result)
                                                   : result;
}

static void report(struct generator *generator, struct sample sample, const char *problem) {
  term_print(generator->terms, sample.term, stderr);
  fail_msg("\n%s\n%s", problem, Z3_ast_to_string(generator->context, sample.mirror));
}

// Bounds that hold of one value, and of some others.
static struct bounds loosened(struct random *random, uint64_t value, unsigned width) {
  struct bounds other =
      bounds_exact(width, (value + random_word(random, width)) & width_mask(width));
  return bounds_join(bounds_exact(width, value), other);
}

// Checks each node's own bounds, and its transfer function on narrower bounds of its operands.
static void check_bounds(struct generator *generator, struct evaluator *evaluator, term_t term) {
  const struct term_node *node = term_node(generator->terms, term);
  struct bounds operands[3] = {0};
  for (uint32_t i = 0; i < node_child_count(node); i++) {
    term_t child = node_children(node)[i];
    unsigned width = term_width(generator->terms, child);
    check_bounds(generator, evaluator, child);
    if (i < COUNT_OF(operands) && width <= 64)
      operands[i] = loosened(&generator->random, evaluate(evaluator, child), width);
  }
  if (node->width > 64)
    return;
  uint64_t value = evaluate(evaluator, term);
  struct bounds narrower = bounds_transfer(generator->terms, node, operands);
  assert_true(bounds_contain(bounds_meet(node->bounds, narrower, node->width), value));
  struct signed_range range = node_signed_range(node, node->bounds);
  assert_true(range.low <= word_signed(value, node->width));
  assert_true(word_signed(value, node->width) <= range.high);
}

static void check_values(struct terms *terms, unsigned max_width, unsigned rounds) {
  struct generator generator = generator_new(terms, max_width, INPUTS, max_width);
  struct z3_translation translation = {.context = generator.context, .terms = terms};
  struct evaluator evaluator = {0};
  for (unsigned round = 0; round < rounds; round++) {
    unsigned width = round % 3 ? random_width(&generator) : 1;
    struct sample sample = random_sample(&generator, width, 1 + round % 4);
    uint8_t bytes[INPUTS];
    for (unsigned i = 0; i < INPUTS; i++)
      bytes[i] = (uint8_t)random_word(&generator.random, 8);
    uint64_t expected[MAX_WORDS] = {0};
    uint64_t actual[MAX_WORDS] = {0};
    mirror_evaluate(&generator, sample.mirror, bytes, expected);
    evaluator_start(&evaluator, terms, read_array, bytes);
    if (memcmp(expected, evaluate_words(&evaluator, sample.term),
               width_words(width) * sizeof *expected) != 0)
      report(&generator, sample, "evaluates differently from");
    mirror_evaluate(&generator, translated(&translation, sample.term), bytes, actual);
    if (memcmp(expected, actual, sizeof actual) != 0)
      report(&generator, sample, "translates differently from");
    check_bounds(&generator, &evaluator, sample.term);
  }
  evaluator_free(&evaluator);
  z3_translation_free(&translation);
  generator_free(&generator);
}

static void narrow_terms_agree_with_z3(void **state) { check_values(*state, 9, 2000); }
static void word_terms_agree_with_z3(void **state) { check_values(*state, 64, 2000); }
static void wide_terms_agree_with_z3(void **state) { check_values(*state, 64 * MAX_WORDS, 700); }

// False if Z3 finds it too hard.
static bool prove(struct generator *generator, struct z3_translation *translation, Z3_solver solver,
                  struct sample sample) {
  Z3_context context = generator->context;
  Z3_solver_push(context, solver);
  Z3_solver_assert(
      context, solver,
      Z3_mk_not(context, Z3_mk_eq(context, sample.mirror, translated(translation, sample.term))));
  Z3_lbool differs = Z3_solver_check(context, solver);
  Z3_solver_pop(context, solver, 1);
  if (differs == Z3_L_TRUE)
    report(generator, sample, "can differ from");
  return differs == Z3_L_FALSE;
}

static Z3_solver limited_solver(Z3_context context) {
  Z3_solver solver = Z3_mk_solver_for_logic(context, Z3_mk_string_symbol(context, "QF_BV"));
  Z3_solver_inc_ref(context, solver);
  Z3_params params = Z3_mk_params(context);
  Z3_params_inc_ref(context, params);
  Z3_params_set_uint(context, params, Z3_mk_string_symbol(context, "rlimit"), PROOF_RESOURCES);
  Z3_solver_set_params(context, solver, params);
  Z3_params_dec_ref(context, params);
  return solver;
}

static void every_rule_is_used_and_proved(void **state) {
  struct terms *terms = *state;
  struct generator generator = generator_new(terms, 1, INPUTS, 16);
  struct z3_translation translation = {.context = generator.context, .terms = terms};
  Z3_solver solver = limited_solver(generator.context);
  uint64_t hits[RULE_COUNT] = {0};
  unsigned proofs[RULE_COUNT] = {0};
  for (unsigned round = 0, rules_left = RULE_COUNT; rules_left && round < 200000; round++) {
    struct sample sample = random_sample(&generator, round % 3 ? random_width(&generator) : 1, 2);
    bool is_proved = false;
    for (enum rewrite_rule rule = 0; rule < RULE_COUNT; rule++) {
      if (terms_rule_hits(terms, rule) > hits[rule] && proofs[rule] < PROOFS_PER_RULE) {
        is_proved = is_proved || prove(&generator, &translation, solver, sample);
        proofs[rule] += is_proved;
        rules_left -= proofs[rule] == PROOFS_PER_RULE;
      }
      hits[rule] = terms_rule_hits(terms, rule);
    }
  }
  for (enum rewrite_rule rule = 0; rule < RULE_COUNT; rule++)
    if (proofs[rule] < PROOFS_PER_RULE)
      fail_msg("only %u proofs of %s", proofs[rule], rule_names[rule]);
  Z3_solver_dec_ref(generator.context, solver);
  z3_translation_free(&translation);
  generator_free(&generator);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TERMS_TEST(narrow_terms_agree_with_z3),
      TERMS_TEST(word_terms_agree_with_z3),
      TERMS_TEST(wide_terms_agree_with_z3),
      TERMS_TEST(every_rule_is_used_and_proved),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
