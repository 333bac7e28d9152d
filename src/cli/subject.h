// The operand RUN|TEST, which several commands take.
#pragma once
#include "cli/command.h"
#include "store/reader.h"

struct subject {
  const char *path;
  struct stored_run *run; // NULL for a .ktest file that is in no run folder
  bool is_test;
  uint32_t first, last; // the numbers of the tests meant; a file in no folder is number 1
};

// With no operand it is tine-last. Free the run afterwards.
bool subject_open(const struct settings *settings, struct subject *subject, struct error *error);
// The test must be freed even after a failure.
bool subject_read_test(const struct subject *subject, uint32_t number, struct stored_test *test,
                       struct error *error);
// The finding that the test reaches, or NULL.
const struct stored_finding *subject_finding(const struct subject *subject,
                                             const struct test_record *test);
