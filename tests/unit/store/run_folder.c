// What is written to a run folder is what is read back, and no folder is ever overwritten.
#include "base/system/file.h"
#include "store/reader.h"
#include "store/sources/dependencies.h"
#include "store/support_scratch.h"

#include <jansson.h>
#include <sqlite3.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static const struct place place = {"a\xff.c", "", "main", 2, 3};

static void write_full_run(void) {
  write_text(place.file, "first\r\n  second\r\n");
  const char *inputs[] = {place.file}, *flags[] = {"-m32", "-DA=\"b c\""};
  struct run_setup setup = {.directory = "/home",
                            .inputs = {inputs, 1, 1},
                            .compiler_flags = {flags, 2, 2},
                            .arguments = {inputs, 1, 1},
                            .pointer_bytes = 4,
                            .unchecked = finding_set_of(FINDING_ABORT),
                            .suppressed = finding_set_of(FINDING_MEMORY_LEAK)};
  const struct input_record values[] = {{"none", {NULL, 0}, "@0:c1x0"},
                                        {"x", {(const uint8_t *)"ab", 2}, "@0:u2"}};
  const uint32_t failures[] = {2, 15};
  struct test_record exits = {OUTCOME_EXIT,
                              -1,
                              0,
                              "it reads the clock",
                              failures,
                              2,
                              values,
                              2,
                              {(const uint8_t *)"o\0t", 3},
                              .standard_error = {NULL, 0}};
  struct stack_entry stack[] = {{{"", "", "memcpy", 0, 0}, true}, {place, false}};
  struct note note = {"allocated here", place};
  struct loss_record loss = {LOSS_UNDEFINED_FUNCTION, "f", place, 7};
  const char *assumption = "x is \"small\"";
  struct run_result result = {.totals = {.seconds = 1.5,
                                         .paths = 9,
                                         .tests = 2,
                                         .findings = 1,
                                         .counters = {.instructions = 1ULL << 40, .queries = 5}},
                              .losses = &loss,
                              .loss_count = 1,
                              .assumptions = &assumption,
                              .assumption_count = 1};
  struct error error;
  struct run_writer *writer = run_writer_new("deep/run", &setup, &error);
  assert_true(run_writer_add_test(writer, &exits, &error));
  add_finding(writer, (struct finding_record){FINDING_OUT_OF_BOUNDS, place, "\033]bad", true,
                                              "too far", stack, 2, &note, 1, .test = 2});
  run_writer_mark_known(writer);
  assert_true(run_writer_finish(writer, &result, &error));
  run_writer_free(writer);
}

static void reads_back_the_run(void **state) {
  (void)state;
  write_full_run();
  struct error error;
  struct stored_run *run = stored_run_open("deep/run", &error);
  assert_true(run->finished);
  assert_int_equal(run->setup.pointer_bytes, 4);
  assert_memory_equal(run->setup.unchecked.words, finding_set_of(FINDING_ABORT).words,
                      sizeof(finding_set));
  assert_memory_equal(run->setup.suppressed.words, finding_set_of(FINDING_MEMORY_LEAK).words,
                      sizeof(finding_set));
  assert_string_equal(run->setup.compiler_flags.at[1], "-DA=\"b c\"");
  assert_int_equal(run->result.totals.counters.instructions, 1ULL << 40);
  assert_int_equal(run->result.totals.paths, 9);
  assert_int_equal(run->result.losses[0].reason, LOSS_UNDEFINED_FUNCTION);
  assert_int_equal(run->result.losses[0].count, 7);
  const struct stored_finding *finding = &run->findings.at[0];
  assert_true(finding->known && finding->record.conditional && finding->record.stack[0].in_runtime);
  assert_string_equal(finding->source, "  second");
  assert_string_equal(finding->record.place.file, place.file);
  assert_string_equal(finding->record.notes[0].text, "allocated here");
  assert_null(stored_run_change(run, DEPENDENCY_PROGRAM));
  write_text(place.file, "edited");
  char *change = stored_run_change(run, DEPENDENCY_PROGRAM);
  assert_non_null(strstr(change, place.file));
  free(change);
  stored_run_free(run);
}

static void reads_back_a_test(void **state) {
  (void)state;
  write_full_run();
  uint32_t number = 0;
  char *folder = stored_test_folder("deep/run/tests/test000001.ktest", &number);
  assert_string_equal(folder, "deep/run");
  assert_null(stored_test_folder("deep/tests/test000001.ktest", &(uint32_t){0}));
  struct error error;
  struct stored_run *run = stored_run_open(folder, &error);
  struct stored_test test;
  assert_true(stored_test_read(run, number, &test, &error));
  assert_int_equal(test.record.outcome, OUTCOME_EXIT);
  assert_int_equal(test.record.exit_status, 255);
  assert_string_equal(test.record.unpredictable, "it reads the clock");
  assert_int_equal(test.record.failed_allocation_count, 2);
  assert_int_equal(test.record.failed_allocations[1], 15);
  assert_int_equal(test.record.input_count, 1);
  assert_string_equal(test.record.inputs[0].layout, "@0:u2");
  assert_int_equal(test.record.standard_output.count, 3);
  assert_memory_equal(test.record.standard_output.at, "o\0t", 3);
  stored_test_free(&test);
  stored_run_free(run);
  free(folder);
}

static void summary_is_valid_whatever_the_bytes(void **state) {
  (void)state;
  write_full_run();
  json_t *summary = json_load_file("deep/run/summary.json", 0, NULL);
  const char *verdict = NULL, *file = NULL, *message = NULL, *test = NULL, *reason = NULL;
  int complete = 1, queries = 0, known = 0;
  assert_int_equal(json_unpack(summary, "{s:s, s:b, s:{s:i}, s:[{s:s}], s:[{s:s, s:s, s:s, s:b}]}",
                               "verdict", &verdict, "complete", &complete, "solver", "queries",
                               &queries, "incomplete", "reason", &reason, "findings", "file", &file,
                               "message", &message, "test", &test, "known", &known),
                   0);
  assert_string_equal(verdict, "bugs");
  assert_true(!complete && known && queries == 5);
  assert_string_equal(reason, "undefined-function");
  assert_string_equal(file, "a\\xff.c");
  assert_string_equal(message, "\\x1b]bad");
  assert_string_equal(test, "tests/test000002.ktest");
  json_decref(summary);
}

static void numbers_folders_and_links_the_last(void **state) {
  (void)state;
  run_writer_free(plain_writer(NULL));
  run_writer_free(plain_writer(NULL));
  char target[32] = "";
  assert_true(readlink("tine-last", target, sizeof target - 1) > 0);
  assert_string_equal(target, "tine-out-2");

  unlink("tine-last");
  write_text("tine-last", "mine");
  run_writer_free(plain_writer(NULL));
  assert_false(file_is_folder("tine-last"));
}

static void takes_only_an_empty_folder(void **state) {
  (void)state;
  struct error error;
  assert_true(file_make_folder("run", &error));
  write_text("run/.hidden", "");
  assert_null(run_writer_new("run", &(struct run_setup){0}, &error));
  assert_contains(error.message, "run is not empty");
  assert_null(run_writer_new("run/.hidden", &(struct run_setup){0}, &error));
  assert_contains(error.message, "Not a directory");
  assert_false(file_exists("run/tests"));
  unlink("run/.hidden");
  run_writer_free(plain_writer("run"));
  assert_true(file_exists("run/run.db"));
}

static void a_killed_run_keeps_its_batches(void **state) {
  (void)state;
  if (fork() == 0) {
    struct run_writer *writer = plain_writer("run");
    add_finding(writer, (struct finding_record){.place = place, .test = 1});
    run_writer_flush(writer);
    add_finding(writer, (struct finding_record){.place = place, .test = 2});
    _exit(0);
  }
  wait(NULL);
  struct error error;
  struct stored_run *run = stored_run_open("run", &error);
  assert_false(run->finished);
  assert_int_equal(run->test_count, 1);
  assert_int_equal(run->findings.count, 1);
  stored_run_free(run);
}

static void assert_refused_after(const char *sql, const char *cause) {
  sqlite3 *database = NULL;
  sqlite3_open("deep/run/run.db", &database);
  assert_int_equal(sqlite3_exec(database, sql, NULL, NULL, NULL), SQLITE_OK);
  sqlite3_close(database);
  struct error error;
  assert_null(stored_run_open("deep/run", &error));
  assert_contains(error.message, cause);
}

static void refuses_what_it_cannot_understand(void **state) {
  (void)state;
  write_full_run();
  assert_refused_after("UPDATE findings SET kind = 'novel'", "'findings' does not match");
  assert_refused_after("DROP TABLE checksums; DELETE FROM setup WHERE name = 'revision'",
                       "unknown kind of finding 'novel'");
  assert_refused_after("INSERT INTO setup VALUES('revision', 2)", "has no checksums");
  assert_refused_after("DROP TABLE setup", "no such table");
  assert_refused_after("PRAGMA user_version = 99", "has version 99");
  assert_refused_after("PRAGMA application_id = 0", "holds no run");
  struct error error;
  write_text("deep/run/run.db", "This is long enough to be taken for the header of a database.");
  assert_null(stored_run_open("deep/run", &error));
  assert_contains(error.message, "not a database");
}

int main(void) {
  const struct CMUnitTest tests[] = {SCRATCH_TEST(reads_back_the_run),
                                     SCRATCH_TEST(reads_back_a_test),
                                     SCRATCH_TEST(summary_is_valid_whatever_the_bytes),
                                     SCRATCH_TEST(numbers_folders_and_links_the_last),
                                     SCRATCH_TEST(takes_only_an_empty_folder),
                                     SCRATCH_TEST(a_killed_run_keeps_its_batches),
                                     SCRATCH_TEST(refuses_what_it_cannot_understand)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
