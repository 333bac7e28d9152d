// A class of tests in Java's source: for JUnit 5, or for replay.
#pragma once
#include "base/vector.h"

#include <stdbool.h>

// Zeroed but for `is_for_replay`, it is empty.
struct junit {
  bool is_for_replay; // its methods are static, and tine.Replay has the assertions
  byte_vector methods;
  bool has_disabled;
  bool reloads_classes; // for each test, so that static fields start as they did in its path
};

// `remark` and `why_disabled` may be NULL. Neither is the user's own text.
void junit_add(struct junit *junit, uint32_t number, const char *body, const char *remark,
               const char *why_disabled);
// The caller frees the text. `package` may be "".
char *junit_source(const struct junit *junit, const char *package, const char *name);
void junit_free(struct junit *junit);
