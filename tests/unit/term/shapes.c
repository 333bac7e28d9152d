// The shapes that the executor builds come out in the forms that the solver's cheap stages need.
#include "term/node.h"
#include "term/support_cmocka.h"
#include "term/support_generator.h"

static term_t with(struct terms *terms, enum term_op op, term_t left, uint64_t right) {
  return term_binary(terms, op, left, term_constant(terms, term_width(terms, left), right));
}

static term_t byte_as(struct terms *terms, enum term_op extension, uint32_t index, unsigned width) {
  return term_convert(terms, extension, term_input(terms, index), width);
}

static term_t stored_and_loaded(struct terms *terms, term_t value) {
  term_t loaded = term_extract(terms, value, 0, 8);
  for (unsigned bit = 8; bit < term_width(terms, value); bit += 8)
    loaded = term_concat(terms, term_extract(terms, value, bit, 8), loaded);
  return loaded;
}

static void a_load_gives_back_what_was_stored(void **state) {
  struct terms *terms = *state;
  term_t flag = with(terms, TERM_ULT, term_input(terms, 9), 7);
  term_t operands[] = {input_word(terms, 0, 4),          input_word(terms, 4, 4),
                       byte_as(terms, TERM_ZEXT, 0, 32), byte_as(terms, TERM_SEXT, 1, 32),
                       byte_as(terms, TERM_ZEXT, 2, 32), term_convert(terms, TERM_ZEXT, flag, 32),
                       term_constant(terms, 32, 3),      term_constant(terms, 32, 8),
                       term_constant(terms, 32, 0x12345)};
  for (size_t i = 0; i < COUNT_OF(operands); i++)
    for (size_t j = 0; j < COUNT_OF(operands); j++)
      for (enum term_op op = TERM_TABLE; op <= TERM_FDIV; op++) {
        term_t value = op == TERM_TABLE ? term_ite(terms, flag, operands[i], operands[j])
                                        : term_binary(terms, op, operands[i], operands[j]);
        term_t loaded = stored_and_loaded(terms, value);
        if (loaded != value) {
          term_print(terms, value, stderr);
          fputs("\n  came back as ", stderr);
          term_print(terms, loaded, stderr);
          fputs("\n", stderr);
          fail();
        }
      }
}

static void promoted_bytes_are_compared_as_bytes(void **state) {
  struct terms *terms = *state;
  term_t byte = term_input(terms, 0);
  term_t promoted = byte_as(terms, TERM_SEXT, 0, 32);
  term_t is_a = with(terms, TERM_EQ, byte, 'a');
  assert_int_equal(with(terms, TERM_EQ, promoted, 'a'), is_a);
  assert_int_equal(with(terms, TERM_EQ, with(terms, TERM_SUB, promoted, 'a'), 0), is_a);
  assert_int_equal(with(terms, TERM_EQ, promoted, 200), TERM_FALSE);
  assert_int_equal(
      term_not(terms, with(terms, TERM_EQ, term_convert(terms, TERM_ZEXT, is_a, 32), 0)), is_a);
}

static void arithmetic_on_promoted_bytes_cannot_overflow(void **state) {
  struct terms *terms = *state;
  term_t sum = term_constant(terms, 32, 0);
  for (uint32_t i = 0; i < 1000; i++) {
    term_t factor = byte_as(terms, TERM_SEXT, i, 32);
    assert_int_equal(term_binary(terms, TERM_SMUL_OVERFLOWS, factor, factor), TERM_FALSE);
    term_t square = stored_and_loaded(terms, term_binary(terms, TERM_MUL, factor, factor));
    assert_int_equal(term_binary(terms, TERM_SADD_OVERFLOWS, sum, square), TERM_FALSE);
    sum = stored_and_loaded(terms, term_binary(terms, TERM_ADD, sum, square));
  }
}

static void a_bounds_check_becomes_a_test_of_the_index(void **state) {
  struct terms *terms = *state;
  const uint64_t base = 0x7F0000001000;
  term_t index = input_word(terms, 0, 4);
  term_t offset = with(terms, TERM_MUL, term_convert(terms, TERM_SEXT, index, 64), 4);
  term_t pointer = stored_and_loaded(terms, with(terms, TERM_ADD, offset, base));
  assert_int_equal(with(terms, TERM_SUB, pointer, base), offset);
  assert_int_equal(with(terms, TERM_ULT, offset, 37), with(terms, TERM_ULT, index, 10));
}

static void a_class_test_becomes_a_range(void **state) {
  struct terms *terms = *state;
  term_t classes[256];
  for (unsigned i = 0; i < COUNT_OF(classes); i++)
    classes[i] = term_constant(terms, 16, (i >= '0' && i <= '9' ? 0x800 : 0) | i % 7);
  term_t entry = term_table(terms, classes, COUNT_OF(classes), byte_as(terms, TERM_ZEXT, 0, 64));
  term_t masked = with(terms, TERM_AND, term_convert(terms, TERM_ZEXT, entry, 32), 0x800);
  assert_int_equal(term_not(terms, with(terms, TERM_EQ, masked, 0)),
                   with(terms, TERM_ULT, with(terms, TERM_SUB, term_input(terms, 0), '0'), 10));
}

static void shifted_bytes_make_a_word(void **state) {
  struct terms *terms = *state;
  term_t rising = term_constant(terms, 32, 0);
  term_t falling = rising;
  for (uint32_t i = 0; i < 4; i++) {
    rising = term_binary(terms, TERM_OR, rising,
                         with(terms, TERM_SHL, byte_as(terms, TERM_ZEXT, i, 32), 8UL * i));
    falling = term_binary(terms, TERM_ADD, with(terms, TERM_MUL, falling, 256),
                          byte_as(terms, TERM_ZEXT, 3 - i, 32));
  }
  assert_int_equal(rising, input_word(terms, 0, 4));
  assert_int_equal(falling, rising);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TERMS_TEST(a_load_gives_back_what_was_stored),
      TERMS_TEST(promoted_bytes_are_compared_as_bytes),
      TERMS_TEST(arithmetic_on_promoted_bytes_cannot_overflow),
      TERMS_TEST(a_bounds_check_becomes_a_test_of_the_index),
      TERMS_TEST(a_class_test_becomes_a_range),
      TERMS_TEST(shifted_bytes_make_a_word),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
