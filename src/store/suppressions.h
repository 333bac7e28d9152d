// Suppression files, which silence kinds of finding at places. docs/run-folder.md has the format.
#pragma once
#include "base/error.h"
#include "base/names.h"
#include "store/records.h"

struct suppression {
  finding_set kinds;
  const char *file, *function; // globs; NULL matches any
  uint32_t line;               // 0 matches any
};

// A zeroed set silences nothing.
struct suppressions {
  VECTOR(struct suppression) rules;
  struct names names;
};

// Adds a file's rules. An error names the line.
bool suppressions_load(struct suppressions *suppressions, const char *path, struct error *error);
bool suppressions_match(const struct suppressions *suppressions, enum finding_kind kind,
                        const struct place *place);
void suppressions_free(struct suppressions *suppressions);
