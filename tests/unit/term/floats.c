// Floating point against the processor's own instructions, and Z3's circuits against both.
#include "solver/backend/z3/backend.h"
#include "solver/backend/z3/bits.h"
#include "solver/backend/z3/translate.h"
#include "term/decimal/digits.h"
#include "term/eval.h"
#include "term/float.h"
#include "term/support_cmocka.h"
#include "term/support_generator.h"

enum { OPERAND_BYTES = 16, ROUNDS = 3000 };

union number {
  float_bits bits;
  float as_32;
  double as_64;
  long double as_80;
};

struct example {
  enum term_op op;
  unsigned from, to;
  union number operands[2];
};

static float_bits low_bits(float_bits bits, unsigned width) {
  return bits << (128 - width) >> (128 - width);
}

// Favours zeros, denormals, infinities, NaNs, integers' limits, and x87's odd encodings.
static float_bits random_float(struct random *random, unsigned width) {
  struct float_format format = float_format(width);
  uint64_t top = width_mask(format.exponent_width);
  uint64_t exponents[] = {0,
                          top,
                          top / 2 + random_below(random, 4),
                          top / 2 + random_below(random, 129),
                          top / 2 - random_below(random, 1080),
                          random_word(random, format.exponent_width)};
  uint64_t exponent = exponents[random_below(random, COUNT_OF(exponents))] & top;
  float_bits bits = random_below(random, 2) << format.exponent_width | exponent;
  if (width == 80)
    bits = bits << 1 | ((exponent != 0) ^ !random_below(random, 8));
  if (width == 128)
    return (bits << 64 | random_word(random, 64)) << 48 | random_word(random, 48);
  return bits << format.fraction_width | random_word(random, format.fraction_width);
}

// It has one of the first `formats` widths, of which the processor has three.
static struct example random_example(struct random *random, unsigned round, unsigned formats) {
  static const enum term_op ops[] = {TERM_FADD,
                                     TERM_FSUB,
                                     TERM_FMUL,
                                     TERM_FDIV,
                                     TERM_FEQ,
                                     TERM_FLT,
                                     TERM_FSQRT,
                                     TERM_FLOAT_TO_FLOAT,
                                     TERM_SIGNED_TO_FLOAT,
                                     TERM_UNSIGNED_TO_FLOAT,
                                     TERM_FLOAT_TO_SIGNED};
  static const unsigned widths[] = {32, 64, 80, 16, 128};
  struct example example = {.op = ops[round % COUNT_OF(ops)]};
  unsigned format = round / COUNT_OF(ops) % formats;
  unsigned integer_width =
      random_below(random, 2) ? 16U << random_below(random, 4) : 1 + random_below(random, 128);
  example.from = example.to = widths[format];
  for (unsigned i = 0; i < 2; i++)
    example.operands[i].bits = random_float(random, example.from);
  if (example.op == TERM_FEQ || example.op == TERM_FLT) {
    example.to = 1;
  } else if (example.op == TERM_FLOAT_TO_FLOAT) {
    example.to = widths[(format + 1 + random_below(random, formats - 1)) % formats];
  } else if (example.op == TERM_FLOAT_TO_SIGNED) {
    example.to = integer_width;
  } else if (example.op > TERM_FLOAT_TO_FLOAT) {
    float_bits high = random_word(random, 64);
    example.from = integer_width;
    example.operands[0].bits = low_bits(high << 64 | random_word(random, 64), integer_width);
  }
  return example;
}

// Assembly, because a compiler may swap operands, and that changes which NaN survives.
#define NATIVE(name)                                          \
  if (width == 32)                                            \
    __asm__(name "ss %1, %0" : "+x"(a.as_32) : "x"(b.as_32)); \
  else if (width == 64)                                       \
    __asm__(name "sd %1, %0" : "+x"(a.as_64) : "x"(b.as_64)); \
  else                                                        \
    __asm__("f" name " %%st(1), %%st" : "+t"(a.as_80) : "u"(b.as_80))

static union number native_arithmetic(enum term_op op, unsigned width, union number a,
                                      union number b) {
  switch (op) {
  case TERM_FADD: NATIVE("add"); break;
  case TERM_FSUB: NATIVE("sub"); break;
  case TERM_FMUL: NATIVE("mul"); break;
  case TERM_FDIV: NATIVE("div"); break;
  default:
    if (width == 32)
      __asm__("sqrtss %0, %0" : "+x"(a.as_32));
    else if (width == 64)
      __asm__("sqrtsd %0, %0" : "+x"(a.as_64));
    else
      __asm__("fsqrt" : "+t"(a.as_80));
  }
  return a;
}

#define CAST(width, value)                                    \
  ((width) == 32   ? (union number){.as_32 = (float)(value)}  \
   : (width) == 64 ? (union number){.as_64 = (double)(value)} \
                   : (union number){.as_80 = (long double)(value)})

static long double native_value(union number number, unsigned width) {
  return width == 32 ? number.as_32 : width == 64 ? number.as_64 : number.as_80;
}

static float_bits native(struct example example) {
  union number a = example.operands[0];
  union number b = example.operands[1];
  unsigned from = example.from;
  float_bits least = (float_bits)1 << (example.to - 1);
  switch (example.op) {
  case TERM_FEQ: return native_value(a, from) == native_value(b, from);
  case TERM_FLT: return native_value(a, from) < native_value(b, from);
  case TERM_FLOAT_TO_FLOAT: return CAST(example.to, native_value(a, from)).bits;
  case TERM_UNSIGNED_TO_FLOAT: return CAST(example.to, a.bits).bits;
  case TERM_SIGNED_TO_FLOAT:
    return CAST(example.to, (__int128)(a.bits << (128 - from)) >> (128 - from)).bits;
  case TERM_FLOAT_TO_SIGNED: {
    long double value = native_value(a, from);
    return value >= -(long double)least && value < (long double)least ? (float_bits)(__int128)value
                                                                      : least;
  }
  default: return native_arithmetic(example.op, from, a, b).bits;
  }
}

static term_t constant(struct terms *terms, unsigned width, float_bits bits) {
  return term_wide_constant(terms, width, (uint64_t[]){(uint64_t)bits, (uint64_t)(bits >> 64)});
}

static term_t apply(struct terms *terms, struct example example, term_t a, term_t b) {
  if (example.op == TERM_FSQRT)
    return term_unary(terms, example.op, a);
  return example.op < TERM_FSQRT ? term_binary(terms, example.op, a, b)
                                 : term_convert(terms, example.op, a, example.to);
}

// An operand as input: the inputs are the bytes of the example's operands.
static term_t symbolic(struct terms *terms, unsigned position, unsigned width) {
  return term_extract(terms, input_word(terms, position * OPERAND_BYTES, OPERAND_BYTES), 0, width);
}

static term_t agrees_with_native(struct terms *terms, struct example example, term_t a, term_t b) {
  return term_binary(terms, TERM_EQ, apply(terms, example, a, b),
                     constant(terms, example.to, native(example)));
}

static void report(struct example example) {
  float_bits a = example.operands[0].bits;
  float_bits b = example.operands[1].bits;
  fail_msg("operation %d from %u to %u bits, on %lx:%016lx and %lx:%016lx", example.op,
           example.from, example.to, (uint64_t)(a >> 64), (uint64_t)a, (uint64_t)(b >> 64),
           (uint64_t)b);
}

static void folding_and_evaluation_match_the_processor(void **state) {
  struct terms *terms = *state;
  struct random random = {1};
  struct evaluator evaluator = {0};
  for (unsigned round = 0; round < 100000; round++) {
    struct example example = random_example(&random, round, 3);
    term_t folded =
        agrees_with_native(terms, example, constant(terms, example.from, example.operands[0].bits),
                           constant(terms, example.from, example.operands[1].bits));
    term_t open = agrees_with_native(terms, example, symbolic(terms, 0, example.from),
                                     symbolic(terms, 1, example.from));
    evaluator_start(&evaluator, terms, read_array, example.operands);
    if (folded != TERM_TRUE || !evaluate(&evaluator, open))
      report(example);
  }
  evaluator_free(&evaluator);
}

static void the_translation_matches_the_processor(void **state) {
  struct terms *terms = *state;
  struct generator generator = generator_new(terms, 3, 2 * OPERAND_BYTES, 0);
  struct z3_translation translation = {.context = generator.context, .terms = terms};
  for (unsigned round = 0; round < 2000; round++) {
    struct example example = random_example(&generator.random, round, 3);
    term_t agrees = agrees_with_native(terms, example, symbolic(terms, 0, example.from),
                                       symbolic(terms, 1, example.from));
    uint64_t holds = false;
    mirror_evaluate(&generator,
                    z3_bit_of(generator.context, z3_translate(&translation, agrees, SIZE_MAX)),
                    (const uint8_t *)example.operands, &holds);
    if (!holds)
      report(example);
  }
  z3_translation_free(&translation);
  generator_free(&generator);
}

static void circuits_match_the_processor(void **state) {
  struct terms *terms = *state;
  struct random random = {2};
  struct z3_backend *backend = z3_backend_new(terms);
  for (unsigned round = 0; round < 33; round++) {
    struct example example = random_example(&random, round, 3);
    term_t a = symbolic(terms, 0, example.from);
    term_t b = symbolic(terms, 1, example.from);
    term_t conditions[] = {
        term_binary(terms, TERM_EQ, a, constant(terms, example.from, example.operands[0].bits)),
        term_binary(terms, TERM_EQ, b, constant(terms, example.from, example.operands[1].bits)),
        term_not(terms, agrees_with_native(terms, example, a, b))};
    if (z3_backend_check(backend, conditions, COUNT_OF(conditions), 0, (struct deadline){0}) !=
        ANSWER_INFEASIBLE)
      report(example);
  }
  z3_backend_free(backend);
}

static void assert_translation_agrees(struct generator *generator,
                                      struct z3_translation *translation, term_t term,
                                      struct example example) {
  struct evaluator evaluator = {0};
  evaluator_start(&evaluator, translation->terms, read_array, example.operands);
  unsigned width = term_width(translation->terms, term);
  term_t agrees =
      term_binary(generator->terms, TERM_EQ, term,
                  term_wide_constant(generator->terms, width, evaluate_words(&evaluator, term)));
  uint64_t holds = false;
  mirror_evaluate(generator,
                  z3_bit_of(generator->context, z3_translate(translation, agrees, SIZE_MAX)),
                  (const uint8_t *)example.operands, &holds);
  if (!holds) {
    term_print(generator->terms, agrees, stderr);
    report(example);
  }
  evaluator_free(&evaluator);
}

// The evaluator asks the host in that mode, and Z3 goes by the standard's definitions.
static void modes_and_exceptions_match_the_translation(void **state) {
  struct terms *terms = *state;
  struct generator generator = generator_new(terms, 4, 2 * OPERAND_BYTES, 0);
  struct z3_translation translation = {.context = generator.context, .terms = terms};
  for (unsigned round = 0; round < ROUNDS; round++) {
    struct example example = random_example(&generator.random, round, 5);
    struct float_operation how = {
        example.op, example.from, example.to,
        (unsigned)random_below(&generator.random, round % 2 ? FLOAT_MODES : 4)};
    for (enum term_op kind = TERM_FLOAT_ROUNDED; kind <= TERM_FLOAT_EXCEPTIONS; kind++)
      assert_translation_agrees(&generator, &translation,
                                term_float(terms, kind, how, symbolic(terms, 0, example.from),
                                           symbolic(terms, 1, example.from)),
                                example);
  }
  z3_translation_free(&translation);
  generator_free(&generator);
}

static void digits_match_the_translation(void **state) {
  struct terms *terms = *state;
  struct generator generator = generator_new(terms, 5, 2 * OPERAND_BYTES, 0);
  struct z3_translation translation = {.context = generator.context, .terms = terms};
  struct random *random = &generator.random;
  for (unsigned round = 0; round < ROUNDS / 5; round++) {
    struct digits_request asked = {.scale = (int16_t)((int)random_below(random, 60) - 30),
                                   .count = (uint16_t)random_below(random, 40),
                                   .word = (uint16_t)random_below(random, 3) / 2,
                                   .rounding = random_below(random, 3)};
    uint16_t exponent = (uint16_t)((int)random_below(random, 160) - 100 - 3 * asked.scale);
    struct example example = {.operands = {{random_word(random, 64)}, {exponent}}};
    term_t request = term_concat(terms, term_constant(terms, 48, digits_request_pack(asked) >> 16),
                                 symbolic(terms, 1, 16));
    assert_translation_agrees(
        &generator, &translation,
        term_binary(terms, TERM_FLOAT_DIGITS, symbolic(terms, 0, 64), request), example);
  }
  assert_false(translation.has_unknowns);
  z3_translation_free(&translation);
  generator_free(&generator);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TERMS_TEST(folding_and_evaluation_match_the_processor),
      TERMS_TEST(the_translation_matches_the_processor),
      TERMS_TEST(modes_and_exceptions_match_the_translation),
      TERMS_TEST(digits_match_the_translation),
      TERMS_TEST(circuits_match_the_processor),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
