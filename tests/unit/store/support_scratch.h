// A fresh working directory for each test, and a small run to fill it with.
#pragma once
#include "store/writer.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

int scratch_enter(void **state);
int scratch_leave(void **state);
#define SCRATCH_TEST(function) \
  cmocka_unit_test_setup_teardown(function, scratch_enter, scratch_leave)

void write_text(const char *path, const char *text);
#define assert_contains(text, part) assert_string_equal(strstr(text, part) ? (part) : (text), part)

// A writer for a program with no inputs or arguments. The test fails if it cannot be made.
struct run_writer *plain_writer(const char *path);
// Adds the finding and a test for it.
void add_finding(struct run_writer *writer, struct finding_record finding);
