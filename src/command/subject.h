// The operand RUN|TEST, which several commands take.
#pragma once
#include "command/command.h"
#include "frontends/frontend.h"
#include "store/reader.h"

struct subject {
  const char *path;
  struct stored_run *run; // NULL for tests that are in no run folder, such as KLEE's
  const struct frontend *frontend;
  string_vector loose_tests; // the paths of those, each allocated
  bool is_test;
  uint32_t first, last; // the numbers of the tests meant, from 1
};

// With no operand it is tine-last. Close the subject in any case.
bool subject_open(const struct settings *settings, struct subject *subject, struct error *error);
// For a command that takes only a run folder. NULL after a failure.
struct stored_run *subject_open_run(const struct settings *settings, struct error *error);
void subject_close(struct subject *subject);
// The caller frees the path.
char *subject_test_path(const struct subject *subject, uint32_t number);
// The test must be freed even after a failure.
bool subject_read_test(const struct subject *subject, uint32_t number, struct stored_test *test,
                       struct error *error);
// The finding that the test reaches, or NULL.
const struct stored_finding *subject_finding(const struct subject *subject,
                                             const struct test_record *test);
