// The options that only `tine lc3` has. option_table.c says what each means.
#pragma once
#include "base/vector.h"

#include <stdbool.h>

struct lc3_settings {
  const char *gold, *rules;
  string_vector unchecked; // each is a list
  uint64_t max_steps, max_output, max_keys;
  double seconds_after_error;
  bool assembles, is_resumable;
};
