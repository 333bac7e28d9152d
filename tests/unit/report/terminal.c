// What a person sees: diagnostics, progress and the verdict, with nothing a terminal would obey.
#include "base/system/file.h"
#include "command/command.h"
#include "report/diagnostic.h"
#include "report/totals.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

struct screen {
  struct terminal terminal;
  char *text;
  size_t length;
};

static struct terminal *open_screen(struct screen *screen) {
  screen->terminal = (struct terminal){.stream = open_memstream(&screen->text, &screen->length)};
  return &screen->terminal;
}

static void assert_screen(struct screen *screen, const char *expected) {
  fclose(screen->terminal.stream);
  assert_string_equal(screen->text, expected);
  free(screen->text);
}

static void escapes_all_but_visible_text(void **state) {
  (void)state;
  struct screen screen;
  const char reorder[] = {'\xe2', '\x80', '\xae', 0};
  terminal_line(open_screen(&screen), STYLE_BAD, "%s %s",
                "é€😀 \033[2J\n\x7f \xc2\x9b \xc0\xaf \xed\xa0\x80 \xff \xe2\x82", reorder);
  assert_screen(&screen, "é€😀 \\x1b[2J\\n\\x7f \\xc2\\x9b \\xc0\\xaf \\xed\\xa0\\x80 \\xff "
                         "\\xe2\\x82 \\xe2\\x80\\xae\n");
}

static enum exit_status never_replay(const struct settings *settings, const struct subject *subject,
                                     struct terminal *messages, struct error *error) {
  (void)settings, (void)subject, (void)messages, (void)error;
  abort();
}

static void prints_a_finding(void **state) {
  (void)state;
  static const char source[] = "char *p = malloc(4);\n\t/* é */ strcpy(p, s);\n";
  struct error error;
  char *folder = file_make_scratch_folder(&error), *path = file_join(folder, "a.c");
  assert_true(file_write(path, source, strlen(source), &error));
  struct place copy = {"a.c", folder, "copy", 2, 11}, recursion = {"a.c", folder, "walk", 9, 1};
  struct stack_entry stack[] = {{{"", "", "__stpcpy", 0, 0}, true},
                                {{"", "", "strcpy", 0, 0}, true},
                                {copy, false},
                                {recursion, false},
                                {recursion, false},
                                {{"", "", "__tine_start", 0, 0}, true}};
  struct note note = {"allocated here", {"a.c", folder, "copy", 1, 0}};
  struct finding_record finding = {FINDING_OUT_OF_BOUNDS,
                                   copy,
                                   "a write past the end",
                                   false,
                                   NULL,
                                   stack,
                                   COUNT_OF(stack),
                                   &note,
                                   1,
                                   .test = 12};
  struct input_record input = {"s", {(const uint8_t *)"abcd", 5}, "@0:c1x5"};
  struct test_record test = {.inputs = &input, .input_count = 1};
  struct screen screen;
  diagnostic_print(open_screen(&screen),
                   &(struct diagnostic){&(struct frontend){.replay = never_replay}, &finding, &test,
                                        &(struct run_setup){0}, .run_folder = "my run"});
  file_remove_tree(folder);
  assert_screen(&screen, "a.c:2:11: error: a write past the end [out-of-bounds]\n"
                         "     2 |     /* é */ strcpy(p, s);\n"
                         "       |             ^\n"
                         "a.c:1: note: allocated here\n"
                         "     1 | char *p = malloc(4);\n"
                         "  severity: critical (memory corruption)\n"
                         "  call stack:\n"
                         "    strcpy (library)\n"
                         "    copy at a.c:2\n"
                         "    walk at a.c:9 (2 times)\n"
                         "  input:\n"
                         "    s = \"abcd\\0\"\n"
                         "  replay: tine replay 'my run/tests/test000012.ktest'\n\n");
  free(path);
  free(folder);
}

static void progress_is_sparse_off_a_terminal(void **state) {
  (void)state;
  struct screen screen;
  struct terminal *terminal = open_screen(&screen);
  double printed_at = 0;
  for (int second = 1; second <= 11; second++)
    totals_print_progress(terminal, &(struct run_totals){.seconds = second, .paths = 1},
                          &printed_at);
  assert_screen(&screen, "tine: 5 s, 1 path, 0 findings, 0 MB, 0 waiting\n"
                         "tine: 10 s, 1 path, 0 findings, 0 MB, 0 waiting\n");
}

static void text_replaces_the_status_line(void **state) {
  (void)state;
  struct screen screen;
  struct terminal *terminal = open_screen(&screen);
  terminal->interactive = terminal->colour = true;
  terminal_status(terminal, "busy");
  terminal_line(terminal, STYLE_GOOD, "done");
  assert_screen(&screen, "\rbusy\033[K\r\033[K\033[1;32mdone\033[0m\n");
}

static void the_summary_says_why(void **state) {
  (void)state;
  struct loss_record loss = {LOSS_UNDEFINED_FUNCTION, "f", {"a.c", "", "main", 4, 1}, 2};
  const char *assumption = "The input has 4 bytes.";
  struct run_result result = {
      {.seconds = 0.5, .paths = 3, .tests = 1, .lines = 1000, .lines_covered = 999},
      &loss,
      1,
      &assumption,
      .assumption_count = 1};
  struct screen screen;
  totals_print_summary(open_screen(&screen), &result, 0, "out");
  assert_screen(&screen, "verdict: unknown (no finding; not every path was explored)\n"
                         "  incomplete because:\n"
                         "    a function with no definition was called: f, at a.c:4 (2 paths) "
                         "[undefined-function]\n"
                         "  assumptions:\n"
                         "    The input has 4 bytes.\n"
                         "  0.50 s, 3 paths, 99% of 1000 lines, 1 test in out\n");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(escapes_all_but_visible_text), cmocka_unit_test(prints_a_finding),
      cmocka_unit_test(progress_is_sparse_off_a_terminal),
      cmocka_unit_test(text_replaces_the_status_line), cmocka_unit_test(the_summary_says_why)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
