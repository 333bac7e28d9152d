#include "store/support_scratch.h"

#include "base/system/file.h"

#include <string.h>
#include <unistd.h>

int scratch_enter(void **state) {
  struct error error;
  *state = file_make_scratch_folder(&error);
  return *state ? chdir(*state) : -1;
}

int scratch_leave(void **state) {
  file_remove_tree(*state);
  free(*state);
  return chdir("/");
}

void write_text(const char *path, const char *text) {
  struct error error;
  assert_true(file_write(path, text, strlen(text), &error));
}

struct run_writer *plain_writer(const char *path) {
  static const struct run_setup setup = {.directory = "/", .pointer_bytes = 8};
  struct error error;
  struct run_writer *writer = run_writer_new(path, &setup, &error);
  assert_non_null(writer);
  return writer;
}

void add_finding(struct run_writer *writer, struct finding_record finding) {
  struct error error;
  assert_true(
      run_writer_add_test(writer, &(struct test_record){.outcome = OUTCOME_FINDING}, &error));
  assert_true(run_writer_add_finding(writer, &finding, &error));
}
