// What a replay concluded of each test: lines for a person, and the file that --json asks for.
#pragma once
#include "replay/replayer.h"

#include <jansson.h>

struct results {
  const struct settings *settings;
  bool alone; // one test was named, so all that it printed is shown
  struct terminal output;
  uint32_t total, counts[AGREEMENT_COUNT];
  json_t *tests; // NULL unless they are asked for
};

struct results results_new(const struct settings *settings, bool alone);
void results_free(struct results *results);

void results_add(struct results *results, const char *test, const struct judgement *judgement);
// Prints the totals, and writes the file.
bool results_finish(struct results *results, struct error *error);
