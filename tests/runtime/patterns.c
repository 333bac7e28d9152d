// The regular expressions of tine_string_matches, compiled natively, against glibc's regexec.
#include "base/random.h"
#include "base/text.h"
#include "strings/pattern.h"

#include <regex.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>
#include <tine.h>

#include <cmocka.h>

enum { PATTERNS = 4000, TEXTS = 40, LONGEST_TEXT = 8, SOUPS = 40000, LONGEST_SOUP = 9 };

#define PICK(random, ...) \
  ((const char *[]){__VA_ARGS__})[random_below(random, COUNT_OF(((const char *[]){__VA_ARGS__})))]

static void add(byte_vector *text, const char *part) { text_append(text, part, strlen(part)); }

// glibc loses track of an anchor in a group that it copies, so none is put in a repetition.
static void add_choice(struct random *random, byte_vector *pattern, int depth, bool has_anchors) {
  for (uint64_t pieces = random_below(random, 5); pieces--;) {
    const char *count = PICK(random, "", "", "", "", "", "", "*", "*", "+", "?", "{2}", "{0}",
                             "{1,3}", "{,2}", "{2,}", "{0,}");
    uint64_t choice = random_below(random, 10);
    if (choice == 0 && has_anchors) {
      add(pattern, PICK(random, "^", "$", "\\b", "\\B", "\\<", "\\>"));
      continue;
    }
    if (choice <= 2 && depth) {
      add(pattern, "(");
      add_choice(random, pattern, depth - 1, has_anchors && !*count);
      add(pattern, ")");
    } else {
      add(pattern, PICK(random, "a", "a", "b", "b", "B", "1", " ", "\xe9", ".", "\\.", "\\w", "\\W",
                        "\\s", "\\S", "[ab]", "[^a]", "[a-c]", "[]a]", "[^]-]", "[[:alpha:]_]",
                        "[^[:digit:][:space:]]", "[[.-.]-1]", "[[=a=]]", "[\\.]"));
    }
    add(pattern, count);
    add(pattern, random_below(random, 6) ? "" : "|");
  }
}

static void random_text(struct random *random, const char *alphabet, size_t longest, char *text) {
  size_t length = random_below(random, longest + 1);
  text[length] = '\0';
  while (length--)
    text[length] = alphabet[random_below(random, strlen(alphabet))];
}

// Returns how many of the texts match.
static unsigned compare(struct random *random, const char *pattern, const char *alphabet) {
  bool ignores_case = text_starts_with(pattern, "(?i)");
  regex_t theirs;
  if (regcomp(&theirs, pattern + (ignores_case ? 4 : 0),
              REG_EXTENDED | REG_NOSUB | (ignores_case ? REG_ICASE : 0)))
    fail_msg("glibc refuses %s", pattern);
  unsigned matches = 0;
  for (unsigned i = 0; i < TEXTS; i++) {
    char text[LONGEST_TEXT + 1];
    random_text(random, alphabet, LONGEST_TEXT, text);
    int ours = tine_string_matches(text, pattern);
    if (ours != (regexec(&theirs, text, 0, NULL, 0) == 0))
      fail_msg("%s on \"%s\" gives %d", pattern, text, ours);
    matches += ours;
  }
  regfree(&theirs);
  return matches;
}

static void random_patterns_agree(void **unused) {
  (void)unused;
  struct random random = {1};
  unsigned matches = 0;
  for (unsigned i = 0; i < PATTERNS; i++) {
    byte_vector pattern = {0};
    add(&pattern, i % 5 ? "" : "(?i)");
    add(&pattern, i % 3 ? "^(" : "(");
    add_choice(&random, &pattern, 2, true);
    add(&pattern, i % 3 ? ")$" : ")");
    matches += compare(&random, (const char *)pattern.at, i % 2 ? "ab" : "aabbAB1 _.-]\\\xe9");
    VECTOR_FREE(pattern);
  }
  assert_in_range(matches, PATTERNS * TEXTS / 5, PATTERNS * TEXTS * 4 / 5);
}

// Whatever we accept, glibc accepts with the same meaning.
static void soups_of_punctuation_agree(void **unused) {
  (void)unused;
  struct random random = {2};
  static struct pattern tree;
  unsigned accepted = 0;
  for (unsigned i = 0; i < SOUPS; i++) {
    char soup[LONGEST_SOUP + 1];
    struct pattern_error error;
    random_text(&random, i % 2 ? "aa1(){},|*+?.\\" : "ac[[]]^-:.\\", LONGEST_SOUP, soup);
    if (!tine_pattern_parse(&tree, soup, &error)) {
      assert_non_null(error.reason);
      assert_true(error.offset <= strlen(soup));
    } else if (++accepted % 2) {
      compare(&random, soup, i % 2 ? "aaa1,}" : "abc[]^-:.\\");
    }
  }
  assert_in_range(accepted, SOUPS / 5, SOUPS * 4 / 5);
}

static void classes_agree_on_every_byte(void **unused) {
  (void)unused;
  static const char *const names[] = {"alnum", "alpha", "blank", "cntrl", "digit", "graph",
                                      "lower", "print", "punct", "space", "upper", "xdigit"};
  for (size_t i = 0; i < COUNT_OF(names); i++) {
    char *pattern = xformat("[[:%s:]]", names[i]);
    regex_t theirs;
    assert_int_equal(regcomp(&theirs, pattern, REG_EXTENDED | REG_NOSUB), 0);
    for (int byte = 1; byte <= UINT8_MAX; byte++) {
      char text[] = {(char)byte, '\0'};
      assert_int_equal(tine_string_matches(text, pattern), !regexec(&theirs, text, 0, NULL, 0));
      assert_int_equal(tine_string_matches(text, "\\d"), byte >= '0' && byte <= '9');
      assert_int_equal(tine_string_matches(text, "\\D"), byte < '0' || byte > '9');
    }
    regfree(&theirs);
    free(pattern);
  }
}

static void anchors_hold_in_repetitions(void **unused) {
  (void)unused;
  assert_true(tine_string_matches("ab,b", "^((^|,)a?b){2}$"));
  assert_false(tine_string_matches("abab", "^((^|,)a?b){2}$"));
  assert_true(tine_string_matches("a b", "^(\\b[ab] ?)+$"));
  assert_false(tine_string_matches("ab", "^(\\b[ab] ?)+$"));
  assert_false(tine_string_matches("a\nb", "^b|a$"));
  assert_true(tine_string_matches("a\nb", "^a.b$"));
}

static void assert_refused(const char *source, const char *reason) {
  static struct pattern tree;
  struct pattern_error error;
  assert_false(tine_pattern_parse(&tree, source, &error));
  if (!strstr(error.reason, reason))
    fail_msg("%.40s is refused because %s", source, error.reason);
}

static void assert_repeats_refused(const char *part, unsigned count, const char *reason) {
  byte_vector source = {0};
  while (count--)
    add(&source, part);
  assert_refused((const char *)source.at, reason);
  VECTOR_FREE(source);
}

static void bad_patterns_say_why(void **unused) {
  (void)unused;
  static const char *const cases[][2] = {{"(a", "( has no )"},
                                         {"a)", ") has no ("},
                                         {"[a", "[ has no ]"},
                                         {"[]", "[ has no ]"},
                                         {"[a-", "[ has no ]"},
                                         {"[z-a]", "backwards"},
                                         {"[[:word:]]", "no class"},
                                         {"[[:alpha]", "has no :]"},
                                         {"[[.ab.]]", "one char"},
                                         {"[a-[:digit:]]", "cannot end"},
                                         {"[a-c-e]", "cannot start"},
                                         {"*a", "nothing here"},
                                         {"^*", "nothing here"},
                                         {"a+?", "lazy"},
                                         {"a{}", "is written"},
                                         {"a{1", "is written"},
                                         {"a{3,2}", "greater"},
                                         {"a\\", "ends with"},
                                         {"(a)\\1", "back ref"},
                                         {"\\n", "means nothing"},
                                         {"(?:a)", "(?i)"},
                                         {"a{99999999999999999999999}", "too large"},
                                         {"(a{100}){100}", "too large"}};
  for (size_t i = 0; i < COUNT_OF(cases); i++)
    assert_refused(cases[i][0], cases[i][1]);
  assert_repeats_refused("(", 100000, "deep");
  assert_repeats_refused("a", 100000, "over 1024");
  assert_repeats_refused("|", 100000, "too large");
  assert_repeats_refused("[acegikm]", 1000, "ranges");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(random_patterns_agree), cmocka_unit_test(soups_of_punctuation_agree),
      cmocka_unit_test(classes_agree_on_every_byte), cmocka_unit_test(anchors_hold_in_repetitions),
      cmocka_unit_test(bad_patterns_say_why)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
