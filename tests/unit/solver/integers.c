// The integer stage, held to brute force and to Z3's bit-vectors on random arithmetic, and the
// questions that it and the inverse of long sums are there for.
#include "base/random.h"
#include "solver/backend/z3/backend.h"
#include "support_bench.h"
#include "term/eval.h"

#include <inttypes.h>

enum { WORDS = 3, VALUES = 10, QUESTIONS = 14, NEARBY = 6, WORD_BYTES = 8 };

enum oracle {
  BRUTE_FORCE, // each word is limited to a few neighbouring values
  PLANTED,     // words are free, and all conditions hold at one known point
  BIT_VECTORS, // words are free, and Z3 is asked
};

struct trial {
  struct bench bench;
  struct random random;
  struct evaluator evaluator;
  enum oracle oracle;
  struct z3_backend *z3;
  unsigned width;
  uint64_t least[WORDS];
  term_t values[VALUES];
  u32_vector conditions;
};

static uint64_t below(struct trial *trial, uint64_t bound) {
  return random_below(&trial->random, bound);
}

static uint64_t edge_value(struct trial *trial) {
  uint64_t near = below(trial, 9) - 5;
  switch (below(trial, 6)) {
  case 0: return near;
  case 1: return width_sign(trial->width) + near;
  case 2: return ((uint64_t)1 << below(trial, trial->width)) + near;
  case 3: return -((uint64_t)1 << below(trial, trial->width)) + near;
  case 4: return random_next(&trial->random) >> below(trial, 64);
  default: return below(trial, 12);
  }
}

static uint8_t read_words(const void *words, uint32_t index) {
  return (uint8_t)(((const uint64_t *)words)[index / WORD_BYTES] >> index % WORD_BYTES * 8);
}

// `point` has one digit for each word.
static void choose_point(struct trial *trial, unsigned point, uint64_t words[WORDS]) {
  for (unsigned i = 0; i < WORDS; i++, point /= NEARBY)
    words[i] = trial->least[i] + point % NEARBY;
  evaluator_start(&trial->evaluator, trial->bench.terms, read_words, words);
}

static term_t some_value(struct trial *trial) { return trial->values[below(trial, VALUES)]; }

static term_t new_condition(struct trial *trial, unsigned depth) {
  struct terms *terms = trial->bench.terms;
  term_t left = some_value(trial), right = some_value(trial);
  enum term_op op = TERM_EQ + below(trial, below(trial, 4) ? 3 : trial->z3 ? 5 : 7);
  if (depth && !below(trial, 5)) {
    op = TERM_AND + below(trial, 3);
    left = new_condition(trial, depth - 1);
    right = new_condition(trial, depth - 1);
  } else if (below(trial, 2)) {
    uint64_t words[WORDS];
    choose_point(trial, (unsigned)below(trial, NEARBY * NEARBY * NEARBY), words);
    uint64_t near = evaluate(&trial->evaluator, left) + below(trial, 3) - 1;
    right = term_constant(terms, trial->width, below(trial, 4) ? near : edge_value(trial));
  }
  term_t condition = term_binary(terms, op, left, right);
  return below(trial, 2) ? condition : term_not(terms, condition);
}

// An operation on 72 to 192 bits, of which some are kept or compared.
static term_t wide_value(struct trial *trial, term_t a, term_t b) {
  static const unsigned widths[] = {72, 120, 128, 128, 192};
  struct terms *terms = trial->bench.terms;
  unsigned width = widths[below(trial, COUNT_OF(widths))];
  term_t operands[] = {term_convert(terms, TERM_ZEXT + below(trial, 2), a, width),
                       term_convert(terms, TERM_ZEXT + below(trial, 2), b, width),
                       term_constant(terms, width, edge_value(trial))};
  for (uint64_t count = 1 + below(trial, 3); count--;) {
    enum term_op op = TERM_ADD + below(trial, below(trial, 2) ? 3 : TERM_ASHR - TERM_ADD + 1);
    term_t right = operands[below(trial, 3)];
    operands[0] =
        term_binary(terms, op, operands[0], below(trial, 6) ? right : term_not(terms, right));
  }
  if (below(trial, 3))
    return term_extract(terms, operands[0], below(trial, width - trial->width + 1), trial->width);
  enum term_op op = TERM_EQ + below(trial, 3);
  term_t compared = term_binary(terms, op, operands[0], operands[1 + below(trial, 2)]);
  return term_convert(terms, TERM_ZEXT, compared, trial->width);
}

static term_t new_value(struct trial *trial) {
  struct terms *terms = trial->bench.terms;
  unsigned width = trial->width, part = 1 + (unsigned)below(trial, width);
  term_t a = some_value(trial), b = some_value(trial);
  term_t constant = term_constant(terms, width, edge_value(trial));
  enum term_op extension = TERM_ZEXT + below(trial, 2);
  // Z3 would take too long over wide products and quotients.
  bool is_free = !trial->z3 || width == 8;
  switch (below(trial, 13)) {
  case 9: return is_free ? wide_value(trial, a, b) : a;
  case 0: return term_ite(terms, new_condition(trial, 1), a, below(trial, 2) ? b : constant);
  case 1: return term_convert(terms, extension, new_condition(trial, 1), width);
  case 2:
    a = term_extract(terms, a, below(trial, 2) ? 0 : below(trial, width - part + 1), part);
    return term_convert(terms, extension, a, width);
  case 3: return bench_with(&trial->bench, TERM_SHL + below(trial, 3), a, part - 1);
  case 4:
    return below(trial, 3) ? term_binary(terms, TERM_AND + below(trial, 3), a, b)
                           : term_not(terms, a);
  case 5: return is_free ? term_binary(terms, TERM_MUL, a, below(trial, 4) ? b : a) : a;
  case 6: return is_free ? term_binary(terms, TERM_UDIV + below(trial, 4), a, b) : a;
  case 7:
    return is_free ? term_binary(terms, TERM_MUL + below(trial, 5), a, constant)
                   : bench_with(&trial->bench, TERM_MUL, a, below(trial, 7));
  case 8: return term_table(terms, (term_t[]){b, constant, a}, 3, term_extract(terms, a, 0, 2));
  default: return term_binary(terms, TERM_ADD + below(trial, 2), a, below(trial, 3) ? b : constant);
  }
}

static bool is_feasible(struct trial *trial) {
  if (trial->z3) {
    enum answer answer = z3_backend_check(trial->z3, trial->conditions.at, trial->conditions.count,
                                          0, (struct deadline){0});
    assert_int_not_equal(answer, ANSWER_UNKNOWN);
    return answer == ANSWER_FEASIBLE;
  }
  for (unsigned point = 0; point < NEARBY * NEARBY * NEARBY; point++) {
    uint64_t words[WORDS];
    choose_point(trial, point, words);
    bool holds = true;
    VECTOR_EACH (condition, trial->conditions)
      holds = holds && evaluate(&trial->evaluator, *condition);
    if (holds)
      return true;
  }
  return false;
}

static void start_trial(struct trial *trial) {
  struct bench *bench = &trial->bench;
  trial->width = 8U << below(trial, trial->z3 ? 3 : 4);
  trial->conditions.count = 0;
  for (unsigned i = 0; i < VALUES; i++)
    trial->values[i] = bench_word(bench, i % WORDS * WORD_BYTES, trial->width / 8);
  for (unsigned i = 0; i < WORDS; i++) {
    trial->least[i] = edge_value(trial);
    if (trial->oracle != BRUTE_FORCE)
      continue;
    term_t offset = bench_with(bench, TERM_SUB, trial->values[i], trial->least[i]);
    // The stage reads no range from a disjunction, so the word keeps all its width.
    term_t is_near = bench_with(bench, TERM_ULT, offset, NEARBY - 1);
    if (below(trial, 2))
      is_near = term_binary(bench->terms, TERM_OR, is_near,
                            bench_with(bench, TERM_EQ, offset, NEARBY - 1));
    else
      is_near = bench_with(bench, TERM_ULT, offset, NEARBY);
    bench_assume(bench, is_near);
  }
  for (uint64_t count = below(trial, 14); count--;) {
    term_t value = new_value(trial);
    trial->values[below(trial, VALUES)] = value;
  }
}

static void fail_on(const struct trial *trial) {
  for (unsigned i = 0; i < WORDS; i++)
    (void)fprintf(stderr, "word %u is from %#" PRIx64 " on\n", i, trial->least[i]);
  VECTOR_EACH (condition, trial->conditions) {
    term_print(trial->bench.terms, *condition, stderr);
    (void)fputc('\n', stderr);
  }
  fail_msg("these conditions have a solution, but the last was called infeasible");
}

// Paths start from one root and share their questions, so that cores are used on other paths too.
static void run_trial(struct trial *trial) {
  struct solver *solver = trial->bench.solver;
  term_t questions[QUESTIONS];
  for (unsigned i = 0; i < QUESTIONS; i++) {
    questions[i] = new_condition(trial, 2);
    uint64_t words[WORDS];
    choose_point(trial, 0, words);
    if (trial->oracle == PLANTED && !evaluate(&trial->evaluator, questions[i]))
      questions[i] = term_not(trial->bench.terms, questions[i]);
  }
  for (unsigned paths = 0; paths < (trial->z3 ? 1 : 4); paths++) {
    struct path *path = path_share(trial->bench.path);
    trial->conditions.count = 0;
    for (unsigned i = 0; i < QUESTIONS; i++) {
      term_t condition = questions[below(trial, QUESTIONS)];
      struct path *longer = NULL;
      enum answer answer = solver_extend(solver, path, condition, EFFORT_QUICK, &longer);
      VECTOR_PUSH(trial->conditions, condition);
      if (answer == ANSWER_INFEASIBLE && is_feasible(trial))
        fail_on(trial);
      if (answer != ANSWER_FEASIBLE) {
        trial->conditions.count--;
        continue;
      }
      path_release(solver, path);
      path = longer;
      VECTOR_EACH (each, trial->conditions)
        assert_true(path_evaluate(solver, path, *each));
    }
    path_release(solver, path);
  }
}

static void check_trials(uint64_t seed, unsigned count, enum oracle oracle) {
  uint64_t systems = 0, answers = 0, core_answers = 0;
  for (unsigned i = 0; i < count; i++) {
    struct trial trial = {.random = {seed + i}, .oracle = oracle};
    technique_set others = just(TECHNIQUE_FACTS) | just(TECHNIQUE_VALUE_SETS);
    bench_open(&trial.bench, (struct solver_options){.techniques = just(TECHNIQUE_INTEGERS) |
                                                                   just(TECHNIQUE_QUERY_CACHE) |
                                                                   just(TECHNIQUE_INDEPENDENCE) |
                                                                   (i % 2 ? others : 0)});
    trial.z3 = oracle == BIT_VECTORS ? z3_backend_new(trial.bench.terms) : NULL;
    start_trial(&trial);
    run_trial(&trial);
    if (trial.z3)
      z3_backend_free(trial.z3);
    evaluator_free(&trial.evaluator);
    VECTOR_FREE(trial.conditions);
    bench_close(&trial.bench);
    systems += trial.bench.counters.integer_systems;
    answers += trial.bench.counters.stages[STAGE_INTEGERS].answers;
    core_answers += trial.bench.counters.stages[STAGE_CORE_CACHE].answers;
  }
  print_message("%" PRIu64 " of %" PRIu64 " systems answered\n", answers, systems);
  assert_true(answers > count && answers > systems / 2 && (core_answers || oracle != BRUTE_FORCE));
}

static void random_arithmetic_agrees_with_brute_force(void **unused) {
  (void)unused;
  check_trials(1, 750, BRUTE_FORCE);
}

static void a_planted_solution_is_never_ruled_out(void **unused) {
  (void)unused;
  check_trials(1, 300, PLANTED);
}

static void random_arithmetic_agrees_with_z3(void **unused) {
  (void)unused;
  check_trials(1, 60, BIT_VECTORS);
}

static term_t binary(struct bench *bench, enum term_op op, term_t left, term_t right) {
  return term_binary(bench->terms, op, left, right);
}

static void assume_at_most(struct bench *bench, term_t a, term_t b) {
  bench_assume(bench, term_not(bench->terms, binary(bench, TERM_ULT, b, a)));
}

static void a_product_is_safe_exactly_as_far_as_its_guard_goes(void **unused) {
  (void)unused;
  for (unsigned bytes = 2; bytes <= 8; bytes *= 2)
    for (unsigned slack = 0; slack < 2; slack++) {
      struct bench bench;
      bench_open(&bench, default_options());
      term_t a = bench_word(&bench, 0, bytes), b = bench_word(&bench, 8, bytes);
      term_t most = binary(&bench, TERM_UDIV, term_constant(bench.terms, 8 * bytes, UINT64_MAX), a);
      assume_at_most(&bench, term_constant(bench.terms, 8 * bytes, 2), a);
      assume_at_most(&bench, b, bench_with(&bench, TERM_ADD, most, slack));
      assert_int_equal(bench_ask(&bench, binary(&bench, TERM_UMUL_OVERFLOWS, a, b),
                                 slack ? EFFORT_FULL : EFFORT_QUICK),
                       slack ? ANSWER_FEASIBLE : ANSWER_INFEASIBLE);
      bench_close(&bench);
    }
}

static void quotients_keep_the_order_of_their_dividends(void **unused) {
  (void)unused;
  struct bench bench;
  bench_open(&bench, default_options());
  term_t a = bench_word(&bench, 0, 8), b = bench_word(&bench, 8, 8), d = bench_word(&bench, 16, 8);
  assume_at_most(&bench, a, b);
  term_t divisors[] = {term_constant(bench.terms, 64, 1000000), d};
  for (unsigned i = 0; i < COUNT_OF(divisors); i++) {
    term_t swapped = binary(&bench, TERM_ULT, binary(&bench, TERM_UDIV, b, divisors[i]),
                            binary(&bench, TERM_UDIV, a, divisors[i]));
    assert_int_equal(bench_ask(&bench, swapped, EFFORT_QUICK), ANSWER_INFEASIBLE);
  }
  bench_close(&bench);
}

static term_t small_word(struct bench *bench, unsigned place) {
  return term_convert(bench->terms, TERM_ZEXT, bench_word(bench, 2 * place, 2), 64);
}

static void polynomials_shares_and_parity_need_no_back_end(void **unused) {
  (void)unused;
  struct bench bench;
  bench_open(&bench, default_options());
  term_t a = small_word(&bench, 0), b = small_word(&bench, 1), c = small_word(&bench, 2);
  term_t ab = binary(&bench, TERM_MUL, a, b), whole = binary(&bench, TERM_ADD, b, c);
  bench_assume(&bench, term_not(bench.terms, bench_with(&bench, TERM_EQ, b, 0)));
  term_t expanded = binary(&bench, TERM_ADD, ab, binary(&bench, TERM_MUL, a, c));
  term_t never[] = {
      term_not(bench.terms, binary(&bench, TERM_EQ, binary(&bench, TERM_MUL, a, whole), expanded)),
      binary(&bench, TERM_ULT, a, binary(&bench, TERM_UDIV, ab, whole)),
      binary(&bench, TERM_EQ, bench_with(&bench, TERM_MUL, a, 6),
             bench_with(&bench, TERM_ADD, bench_with(&bench, TERM_MUL, whole, 15), 1)),
  };
  for (unsigned i = 0; i < COUNT_OF(never); i++)
    assert_int_equal(bench_ask(&bench, never[i], EFFORT_QUICK), ANSWER_INFEASIBLE);
  bench_close(&bench);
}

static void limbs_and_masks_need_no_back_end(void **unused) {
  (void)unused;
  struct bench bench;
  bench_open(&bench, (struct solver_options){.techniques = just(TECHNIQUE_INTEGERS)});
  term_t limbs[4], whole[2];
  for (unsigned i = 0; i < 4; i++)
    limbs[i] = term_convert(bench.terms, TERM_ZEXT, bench_word(&bench, i, 1), 64);
  bench_assume(&bench, term_not(bench.terms, bench_with(&bench, TERM_EQ, limbs[3], 0)));
  term_t sum = term_constant(bench.terms, 64, 0);
  for (unsigned i = 0; i < 4; i++) {
    term_t part = binary(&bench, TERM_MUL, limbs[i / 2], limbs[2 + i % 2]);
    sum = binary(&bench, TERM_ADD, sum, bench_with(&bench, TERM_SHL, part, 8 * (i / 2 + i % 2)));
    whole[i / 2] = small_word(&bench, i / 2);
  }
  term_t rest = bench_with(&bench, TERM_SHL, binary(&bench, TERM_UREM, limbs[0], limbs[3]), 8);
  term_t digit = binary(&bench, TERM_UDIV, binary(&bench, TERM_ADD, rest, limbs[1]), limbs[3]);
  term_t changed = binary(&bench, TERM_XOR, limbs[0], limbs[3]);
  term_t never[] = {
      binary(&bench, TERM_ULT, sum, binary(&bench, TERM_MUL, whole[0], whole[1])),
      binary(&bench, TERM_ULT, bench_with(&bench, TERM_AND, digit, 255), digit),
      binary(&bench, TERM_EQ, bench_with(&bench, TERM_MUL, changed, 5),
             bench_with(&bench, TERM_MUL, limbs[0], 5)),
  };
  for (unsigned i = 0; i < COUNT_OF(never); i++)
    assert_int_equal(bench_ask(&bench, never[i], EFFORT_QUICK), ANSWER_INFEASIBLE);
  bench_close(&bench);
}

static void a_digit_of_a_quotient_overflows_only_if_the_rest_reaches_the_divisor(void **unused) {
  (void)unused;
  for (unsigned bits = 8; bits <= 16; bits *= 2)
    for (unsigned slack = 0; slack < 2; slack++) {
      struct bench bench;
      bench_open(&bench, (struct solver_options){.techniques = just(TECHNIQUE_INTEGERS)});
      term_t rest = bench_with(&bench, TERM_AND, small_word(&bench, 0), 255);
      term_t divisor = bench_with(&bench, TERM_ADD, small_word(&bench, 1), 1);
      assume_at_most(&bench, bench_with(&bench, TERM_ADD, rest, !slack), divisor);
      term_t digit = binary(&bench, TERM_UDIV, bench_with(&bench, TERM_SHL, rest, bits), divisor);
      term_t fits = bench_with(&bench, TERM_ULT, digit, 1U << bits);
      assert_int_equal(bench_ask(&bench, term_not(bench.terms, fits), EFFORT_FULL),
                       slack ? ANSWER_FEASIBLE : ANSWER_INFEASIBLE);
      bench_close(&bench);
    }
}

static term_t check_value(struct bench *bench, const term_t *digits, unsigned modulus) {
  term_t rest = term_constant(bench->terms, 32, 0);
  for (unsigned i = 0; i < 8; i++) {
    term_t digit = term_convert(bench->terms, TERM_ZEXT, digits[i], 32);
    rest = binary(bench, TERM_ADD, bench_with(bench, TERM_MUL, rest, 10), digit);
    rest = bench_with(bench, TERM_UREM, rest, modulus);
  }
  return rest;
}

// A change by d at a place of weight w goes unseen exactly if the modulus divides d * w.
static void a_check_value_misses_only_the_changes_that_its_modulus_hides(void **unused) {
  (void)unused;
  static const unsigned moduli[] = {7, 11, 13, 15, 97};
  for (const unsigned *modulus = moduli; modulus != moduli + COUNT_OF(moduli); modulus++)
    for (unsigned place = 8, weight = 1; place--; weight *= 10) {
      struct bench bench;
      bench_open(&bench, default_options());
      term_t digits[9];
      for (unsigned i = 0; i < 9; i++) {
        digits[i] = bench_word(&bench, i, 1);
        bench_assume(&bench, bench_with(&bench, TERM_ULT, digits[i], 10));
      }
      bench_assume(&bench,
                   term_not(bench.terms, binary(&bench, TERM_EQ, digits[place], digits[8])));
      term_t before = check_value(&bench, digits, *modulus);
      digits[place] = digits[8];
      term_t is_missed = binary(&bench, TERM_EQ, before, check_value(&bench, digits, *modulus));
      bool can_miss = false;
      for (unsigned change = 1; change < 10; change++)
        can_miss |= change * weight % *modulus == 0;
      assert_int_equal(bench_ask(&bench, is_missed, can_miss ? EFFORT_FULL : EFFORT_QUICK),
                       can_miss ? ANSWER_FEASIBLE : ANSWER_INFEASIBLE);
      bench_close(&bench);
    }
}

// One factor has one value and the other has two, and most of their products pass 125 bits.
static void huge_products_give_no_wrong_model(void **unused) {
  (void)unused;
  static const uint64_t edges[] = {3, UINT32_MAX, INT64_MAX, 0xF000000000000004, UINT64_MAX - 31};
  for (unsigned i = 0; i < COUNT_OF(edges) * COUNT_OF(edges); i++) {
    uint64_t x = edges[i / COUNT_OF(edges)], y = edges[i % COUNT_OF(edges)], product;
    struct bench bench;
    bench_open(&bench, (struct solver_options){.techniques = just(TECHNIQUE_INTEGERS)});
    term_t a = bench_word(&bench, 0, 8), b = bench_word(&bench, 8, 8);
    bench_assume(&bench, bench_with(&bench, TERM_EQ, a, x));
    bench_assume(&bench, binary(&bench, TERM_OR, bench_with(&bench, TERM_EQ, b, y),
                                bench_with(&bench, TERM_EQ, b, y + 1)));
    term_t fits = term_not(bench.terms, binary(&bench, TERM_UMUL_OVERFLOWS, a, b));
    term_t is_odd = term_extract(bench.terms, b, 0, 1);
    bool can_differ = __builtin_mul_overflow(x, y, &product) == (y & 1) ||
                      __builtin_mul_overflow(x, y + 1, &product) != (y & 1);
    assert_int_equal(bench_ask(&bench, binary(&bench, TERM_XOR, fits, is_odd), EFFORT_FULL),
                     can_differ ? ANSWER_FEASIBLE : ANSWER_INFEASIBLE);
    bench_close(&bench);
  }
}

static void addends_cancel_at_any_place_in_a_sum(void **unused) {
  (void)unused;
  struct bench bench;
  bench_open(&bench, default_options());
  term_t words[] = {bench_word(&bench, 0, 4), bench_word(&bench, 4, 4), bench_word(&bench, 8, 4)};
  term_t sum = binary(&bench, TERM_ADD, binary(&bench, TERM_ADD, words[0], words[1]), words[2]);
  for (unsigned i = 0; i < 3; i++) {
    term_t b = words[(i + 1) % 3], c = words[(i + 2) % 3];
    assert_int_equal(binary(&bench, TERM_SUB, binary(&bench, TERM_SUB, sum, b), c), words[i]);
    assert_int_equal(binary(&bench, TERM_SUB, sum, binary(&bench, TERM_ADD, b, c)), words[i]);
  }
  bench_close(&bench);
}

// Plain, alternating, weighted and polynomial sums, of unsigned bytes, signed ones and letters.
static void long_sums_are_inverted(void **unused) {
  (void)unused;
  enum { BYTES = 3000 };
  for (unsigned kind = 0; kind < 12; kind++) {
    struct bench bench;
    bench_open(&bench, default_options());
    term_t sum = term_constant(bench.terms, 32, 0);
    for (unsigned i = 0; i < BYTES; i++) {
      term_t byte = bench_word(&bench, i, 1);
      if (kind / 4 == 2)
        bench_assume(&bench,
                     bench_with(&bench, TERM_ULT, bench_with(&bench, TERM_SUB, byte, 'A'), 58));
      byte = term_convert(bench.terms, kind / 4 == 1 ? TERM_SEXT : TERM_ZEXT, byte, 32);
      byte = bench_with(&bench, TERM_MUL, byte, kind % 4 == 2 ? i + 1 : 1);
      sum = bench_with(&bench, TERM_MUL, sum, kind % 4 == 3 ? 31 : 1);
      sum = binary(&bench, kind % 4 == 1 && i % 2 ? TERM_SUB : TERM_ADD, sum, byte);
    }
    uint64_t wanted = path_evaluate(bench.solver, bench.path, sum) + 54321;
    assert_int_equal(bench_ask(&bench, bench_with(&bench, TERM_EQ, sum, wanted), EFFORT_QUICK),
                     ANSWER_FEASIBLE);
    bench_close(&bench);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(random_arithmetic_agrees_with_brute_force),
      cmocka_unit_test(a_planted_solution_is_never_ruled_out),
      cmocka_unit_test(random_arithmetic_agrees_with_z3),
      cmocka_unit_test(a_product_is_safe_exactly_as_far_as_its_guard_goes),
      cmocka_unit_test(quotients_keep_the_order_of_their_dividends),
      cmocka_unit_test(polynomials_shares_and_parity_need_no_back_end),
      cmocka_unit_test(limbs_and_masks_need_no_back_end),
      cmocka_unit_test(a_digit_of_a_quotient_overflows_only_if_the_rest_reaches_the_divisor),
      cmocka_unit_test(addends_cancel_at_any_place_in_a_sum),
      cmocka_unit_test(a_check_value_misses_only_the_changes_that_its_modulus_hides),
      cmocka_unit_test(huge_products_give_no_wrong_model),
      cmocka_unit_test(long_sums_are_inverted),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
