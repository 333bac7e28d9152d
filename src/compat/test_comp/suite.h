// The folder test-suite of a run. Each test is written as it is made, since a competition kills a
// tool that is out of time.
#pragma once
#include "base/error.h"
#include "base/map.h"
#include "store/records.h"

// One that has not been started takes no tests.
struct suite {
  char *folder;
  struct map errors; // the numbers of the findings that are calls of the error function
  bool failed;
  struct error cause;
};

// `program` is the task's file as the user named it, and `property` may be NULL.
void suite_start(struct suite *suite, const char *run_folder, const struct run_setup *setup,
                 const char *program, const char *property);
void suite_add_test(struct suite *suite, uint32_t number, const struct test_record *test);
// Follows the adding of its test.
void suite_add_finding(struct suite *suite, const struct finding_record *finding,
                       const struct test_record *test);
// Fails if anything could not be written.
bool suite_check(const struct suite *suite, struct error *error);
void suite_free(struct suite *suite);

bool finding_is_task_error(const struct finding_record *finding);
