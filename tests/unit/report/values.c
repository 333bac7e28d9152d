// Inputs are shown as their types say, and by a guess when no type is known.
#include "report/values.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static void assert_text(char *text, const char *expected) {
  assert_string_equal(text, expected);
  free(text);
}

#define assert_shown(literal, layout, expected)                                                  \
  assert_text(                                                                                   \
      values_format(                                                                             \
          &(struct input_record){"", {(const uint8_t *)(literal), sizeof(literal) - 1}, layout}, \
          6),                                                                                    \
      expected)

static void scalars(void **state) {
  (void)state;
  assert_shown("\0\0\0\x80", "@0:i4", "-2147483648");
  assert_shown("\xef\xbe\xad\xde", "@0:u4", "3735928559 (0xdeadbeef)");
  assert_shown("'", "@0:c1", "39 '\\''");
  assert_shown("\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\x80", "@0:i16",
               "-170141183460469231731687303715884105728");
  assert_shown("\xcd\xcc\xcc\x3d", "@0:f4", "0.1");
  assert_shown("\1\0\0\0\0\0\xf0\x3f", "@0:f8", "1.0000000000000002");
  assert_shown("\0\0\0\0\0\0\0\xc0\xff\x3f\0\0", "@0:f12", "1.5");
  assert_shown("\0\0\xc0\x7f", "@0:f4", "nan");
  assert_shown("\x10\0\0\0", "@0:p4", "0x10");
}

static void arrays_and_structs(void **state) {
  (void)state;
  assert_shown("\1\0\xff\xff", "@0:i2x2", "{1, -1}");
  assert_shown("\1\2\2\2\2\2\2\2\2\3", "@0:u1x10", "{1, 2 (8 times), 3}");
  assert_shown("\1\2\3\4\5\6\7", "@0:u1x7", "{1, 2, 3, 4, 5, 6, ... (7 in all)}");
  assert_shown("\7\0hi\0", ".id@0:u2 .name@2:c1x3", "{.id = 7, .name = \"hi\\0\"}");
}

static void strings_read_back_as_c(void **state) {
  (void)state;
  assert_shown("\"\n\x1b[\\", "@0:c1x5", "\"\\\"\\n\\x1b[\\\\\"");
  assert_shown("\377a\0001", "@0:c1x4", "\"\\377a\\0001\"");
  assert_shown("ab\0\0\0\0\0\0\0\0", "@0:c1x10", "\"ab\" and 8 zero bytes");
  assert_shown("abcdefg", "@0:c1x7", "\"abcdef\"... (7 bytes in all)");
}

static void guesses(void **state) {
  (void)state;
  assert_shown("\5\0\0\0", "", "5");
  assert_shown("\xff\xff\xff\xff", "", "-1 (0xffffffff)");
  assert_shown("GET ", "", "542393671 or \"GET \"");
  assert_shown("a\0c", "", "\"a\\0c\"");
}

static void a_layout_that_does_not_fit_is_ignored(void **state) {
  (void)state;
  assert_shown("\5\0", "@0:i4", "5");
  assert_shown("\5\0", "@1:u1x18446744073709551615", "5");
  assert_shown("\5\0", "@0:i0", "5");
  assert_shown("\5\0", ".a@0:", "5");
}

static void shell_words(void **state) {
  (void)state;
  assert_text(values_shell_word("out/a-1.ktest"), "out/a-1.ktest");
  assert_text(values_shell_word("it's $HOME"), "'it'\\''s $HOME'");
  assert_text(values_shell_word(""), "''");
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(scalars),
                                     cmocka_unit_test(arrays_and_structs),
                                     cmocka_unit_test(strings_read_back_as_c),
                                     cmocka_unit_test(guesses),
                                     cmocka_unit_test(a_layout_that_does_not_fit_is_ignored),
                                     cmocka_unit_test(shell_words)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
