// cmocka, after the headers that it needs, and a fixture that gives each test its own terms.
#pragma once
#include "term/term.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static inline int set_up_terms(void **state) {
  *state = terms_new();
  return 0;
}

static inline int tear_down_terms(void **state) {
  terms_free(*state);
  return 0;
}

#define TERMS_TEST(test) cmocka_unit_test_setup_teardown(test, set_up_terms, tear_down_terms)
