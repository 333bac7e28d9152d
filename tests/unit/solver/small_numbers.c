// Arithmetic on words that have few values, held to brute force. One solver sees paths whose ranges
// differ in size and sign, so what it has assumed of a word or kept as a core is tried on others.
#include "base/random.h"
#include "support_bench.h"
#include "term/eval.h"

enum { WORDS = 3, WORD_BYTES = 4, VALUES = 8, QUESTIONS = 10, PATHS = 5 };

struct trial {
  struct bench bench;
  struct random random;
  struct evaluator evaluator;
  term_t words[WORDS], values[VALUES], questions[QUESTIONS];
  uint64_t least[WORDS], count[WORDS], point[WORDS];
  u32_vector conditions;
};

static uint64_t below(struct trial *trial, uint64_t bound) {
  return random_below(&trial->random, bound);
}

static term_t some_value(struct trial *trial) { return trial->values[below(trial, VALUES)]; }

// A digit of a long division, or with some slack what only looks like one.
static term_t next_digit(struct trial *trial, term_t a, term_t divisor) {
  struct bench *bench = &trial->bench;
  term_t rest = below(trial, 2) ? term_binary(bench->terms, TERM_UREM, a, divisor)
                                : bench_with(bench, TERM_AND, a, 1);
  term_t digit = bench_with(bench, TERM_SUB, bench_with(bench, TERM_AND, some_value(trial), 3),
                            below(trial, 3) - 255);
  term_t part = term_binary(bench->terms, TERM_ADD, bench_with(bench, TERM_MUL, rest, 256), digit);
  return bench_with(bench, TERM_LSHR, term_binary(bench->terms, TERM_UDIV, part, divisor), 8);
}

static term_t new_value(struct trial *trial) {
  struct terms *terms = trial->bench.terms;
  term_t a = some_value(trial), b = some_value(trial);
  switch (below(trial, 8)) {
  case 0: return term_binary(terms, TERM_UDIV + below(trial, 4), a, b);
  case 1: return term_binary(terms, TERM_AND + below(trial, 3), a, b);
  case 2: return next_digit(trial, a, b);
  case 3: return term_binary(terms, TERM_MUL, a, b);
  case 4: return term_convert(terms, TERM_ZEXT, term_extract(terms, a, 8 * below(trial, 2), 8), 32);
  case 5: return bench_with(&trial->bench, TERM_AND, a, below(trial, 256));
  default: return term_binary(terms, TERM_ADD + below(trial, 2), a, b);
  }
}

static void make_questions(struct trial *trial) {
  struct bench *bench = &trial->bench;
  for (unsigned i = 0; i < WORDS; i++)
    trial->words[i] = bench_word(bench, i * WORD_BYTES, 1U << below(trial, 3));
  for (unsigned i = 0; i < VALUES; i++) {
    term_t word = trial->words[i % WORDS];
    trial->values[i] =
        term_width(bench->terms, word) == 32
            ? word
            : term_convert(bench->terms, below(trial, 4) ? TERM_SEXT : TERM_ZEXT, word, 32);
  }
  for (uint64_t count = 2 + below(trial, 8); count--;) {
    term_t value = new_value(trial);
    trial->values[below(trial, VALUES)] = value;
  }
  for (unsigned i = 0; i < QUESTIONS; i++) {
    term_t left = some_value(trial);
    term_t right =
        below(trial, 2) ? some_value(trial) : term_constant(bench->terms, 32, below(trial, 9) - 4);
    term_t question = term_binary(bench->terms, TERM_EQ + below(trial, 3), left, right);
    trial->questions[i] = below(trial, 2) ? question : term_not(bench->terms, question);
  }
}

// Most words keep the range that they had on the last path, so that cores nearly fit.
static void limit_words(struct trial *trial) {
  static const int64_t ranges[][2] = {{-4, 8},  {-4, 8},  {-2, 4},   {-1, 2},  {-8, 9},
                                      {0, 4},   {1, 7},   {12, 5},   {-20, 3}, {-132, 8},
                                      {124, 8}, {252, 4}, {-256, 4}, {-3, 1}};
  for (unsigned i = 0; i < WORDS; i++) {
    if (!trial->count[i] || !below(trial, 3)) {
      const int64_t *range = ranges[below(trial, COUNT_OF(ranges))];
      trial->least[i] = (uint64_t)range[0];
      trial->count[i] = (uint64_t)range[1];
    }
    term_t offset = bench_with(&trial->bench, TERM_SUB, trial->words[i], trial->least[i]);
    bench_assume(&trial->bench, bench_with(&trial->bench, TERM_ULT, offset, trial->count[i]));
  }
}

static uint8_t read_words(const void *words, uint32_t index) {
  return (uint8_t)(((const uint64_t *)words)[index / WORD_BYTES] >> index % WORD_BYTES * 8);
}

static bool is_feasible(struct trial *trial) {
  for (uint64_t point = 0; point < trial->count[0] * trial->count[1] * trial->count[2]; point++) {
    for (uint64_t i = 0, rest = point; i < WORDS; rest /= trial->count[i++])
      trial->point[i] = trial->least[i] + rest % trial->count[i];
    evaluator_start(&trial->evaluator, trial->bench.terms, read_words, trial->point);
    bool holds = true;
    VECTOR_EACH (condition, trial->conditions)
      holds = holds && evaluate(&trial->evaluator, *condition);
    if (holds)
      return true;
  }
  return false;
}

static void follow_path(struct trial *trial) {
  struct bench *bench = &trial->bench;
  path_release(bench->solver, bench->path);
  bench->path = path_new(bench->solver);
  limit_words(trial);
  trial->conditions.count = 0;
  for (unsigned i = 0; i < QUESTIONS; i++) {
    term_t question = trial->questions[below(trial, QUESTIONS)];
    enum answer answer = bench_ask(bench, question, EFFORT_FULL);
    VECTOR_PUSH(trial->conditions, question);
    assert_int_equal(answer, is_feasible(trial) ? ANSWER_FEASIBLE : ANSWER_INFEASIBLE);
    if (answer == ANSWER_FEASIBLE && !below(trial, 3))
      bench_assume(bench, question);
    else
      trial->conditions.count--;
  }
}

static void check_stage(enum technique technique, enum stage stage) {
  enum { TRIALS = 250 };
  uint64_t answers = 0, core_answers = 0;
  for (unsigned seed = 1; seed <= TRIALS; seed++) {
    struct trial trial = {.random = {seed}};
    technique_set techniques = just(technique) | just(TECHNIQUE_FACTS) |
                               just(TECHNIQUE_VALUE_SETS) | just(TECHNIQUE_INDEPENDENCE) |
                               just(TECHNIQUE_QUERY_CACHE);
    bench_open(&trial.bench,
               (struct solver_options){.backend = BACKEND_SAT, .techniques = techniques});
    make_questions(&trial);
    for (unsigned path = 0; path < PATHS; path++)
      follow_path(&trial);
    evaluator_free(&trial.evaluator);
    VECTOR_FREE(trial.conditions);
    bench_close(&trial.bench);
    answers += trial.bench.counters.stages[stage].answers;
    core_answers += trial.bench.counters.stages[STAGE_CORE_CACHE].answers;
  }
  print_message("%lu answers, and %lu from cores\n", (unsigned long)answers,
                (unsigned long)core_answers);
  assert_true(answers > TRIALS && core_answers);
}

static void bit_slicing_agrees_with_brute_force(void **unused) {
  (void)unused;
  check_stage(TECHNIQUE_BIT_SLICING, STAGE_BIT_SLICING);
}

// The first path's word has three bits, and its range needs no check. The second's has the same
// low byte, and high bytes that the first's can have.
static void a_core_keeps_the_range_that_made_a_word_small(void **unused) {
  (void)unused;
  struct bench bench;
  bench_open(&bench, (struct solver_options){
                         .techniques = just(TECHNIQUE_BIT_SLICING) | just(TECHNIQUE_FACTS) |
                                       just(TECHNIQUE_VALUE_SETS) | just(TECHNIQUE_INDEPENDENCE) |
                                       just(TECHNIQUE_QUERY_CACHE)});
  term_t word = bench_word(&bench, 0, 2), other = bench_word(&bench, 2, 2);
  term_t mixed = term_binary(bench.terms, TERM_XOR, term_binary(bench.terms, TERM_XOR, word, other),
                             bench_with(&bench, TERM_ASHR, word, 8));
  term_t is_far =
      bench_with(&bench, TERM_EQ, term_binary(bench.terms, TERM_SUB, mixed, other), 252);
  for (unsigned is_small = 2; is_small--;) {
    path_release(bench.solver, bench.path);
    bench.path = path_new(bench.solver);
    if (is_small) {
      bench_assume(&bench, bench_with(&bench, TERM_ULT, bench_with(&bench, TERM_ADD, word, 4), 8));
    } else {
      for (uint32_t byte = 0; byte < 2; byte++)
        bench_assume(&bench, bench_with(&bench, TERM_ULT,
                                        bench_with(&bench, TERM_ADD, bench_word(&bench, byte, 1),
                                                   byte ? 1 : 4),
                                        byte ? 2 : 8));
    }
    assert_int_equal(bench_ask(&bench, is_far, EFFORT_FULL),
                     is_small ? ANSWER_INFEASIBLE : ANSWER_FEASIBLE);
  }
  assert_true(bench.counters.stages[STAGE_BIT_SLICING].answers);
  bench_close(&bench);
}

static void integers_agree_with_brute_force(void **unused) {
  (void)unused;
  check_stage(TECHNIQUE_INTEGERS, STAGE_INTEGERS);
}

static void sat_agrees_with_brute_force(void **unused) {
  (void)unused;
  check_stage(TECHNIQUE_FACTS, STAGE_BACKEND);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(bit_slicing_agrees_with_brute_force),
      cmocka_unit_test(a_core_keeps_the_range_that_made_a_word_small),
      cmocka_unit_test(integers_agree_with_brute_force),
      cmocka_unit_test(sat_agrees_with_brute_force),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
