// Makes a test's statements from its script, which runtime/java/base/tine/driver/Script.java
// writes.
#pragma once
#include "base/vector.h"
#include "store/records.h"

#include <stdbool.h>

// Each text is lines. The caller frees them.
struct test_phrases {
  char *inputs, *outcome; // for a reader
  char *body;             // for a compiler; NULL if no test can be written
  bool exits, throws;
};

struct test_phrases phrases_of(const struct test_record *test);
void phrases_free(struct test_phrases *phrases);
