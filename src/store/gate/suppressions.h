// Suppression files, which silence kinds of finding at places. docs/reference/run-folder.md has the
// format.
#pragma once
#include "base/error.h"
#include "base/names.h"
#include "store/records.h"

struct suppression {
  finding_set kinds;
  const char *file, *function; // globs; NULL matches any
  uint32_t line;               // 0 matches any
  const char *origin;          // FILE:LINE of the rule itself
  bool has_matched;
};

// A zeroed set silences nothing.
struct suppressions {
  const char *frontend; // whose kinds the rules may name, besides the common ones; or NULL
  VECTOR(struct suppression) rules;
  struct names names;
};

// Adds a file's rules. An error names the line.
bool suppressions_load(struct suppressions *suppressions, const char *path, struct error *error);
// Notes in each rule that matches that it has.
bool suppressions_match(struct suppressions *suppressions, enum finding_kind kind,
                        const struct place *place);
bool suppression_names_place(const struct suppression *rule, const struct place *place);
void suppressions_free(struct suppressions *suppressions);

// Whether the glob matches a path by which Tine may show the place's file, or the part after any
// slash. A path matches itself, even if it has characters that are special in a glob.
bool glob_matches_file(const char *glob, const struct place *place);
