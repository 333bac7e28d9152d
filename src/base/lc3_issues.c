#include "base/lc3_issues.h"

#include <string.h>

const struct lc3_kind_row *lc3_kind_row(enum lc3_kind kind) {
#define X(NAME, name, klc3_name, level, ...) {name, klc3_name, LC3_##level, __VA_ARGS__},
  static const struct lc3_kind_row rows[] = {LC3_ISSUES(X)};
#undef X
  return &rows[kind];
}

bool lc3_finding_named(const char *name, enum finding_kind *kind) {
  for (enum lc3_kind own = 0; own < LC3_KIND_COUNT; own++)
    if (strcmp(lc3_kind_row(own)->name, name) == 0) {
      *kind = FINDING_FIRST_LC3 + own;
      return true;
    }
  return false;
}

const char *lc3_level_name(enum lc3_level level) {
  return level == LC3_ERROR ? "error" : level == LC3_WARNING ? "warning" : "none";
}
