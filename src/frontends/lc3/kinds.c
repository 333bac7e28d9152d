#include "frontends/lc3/kinds.h"

// All are alike to a report, since the assignment gives them their levels.
#define X(NAME, name, klc3_name, level, is_fatal, title, hint) \
  {name, !(is_fatal), SEVERITY_HIGH, title, hint, 0},
static const struct kind_row finding_rows[] = {LC3_ISSUES(X)};
#undef X

REGISTER_FINDING_KINDS(lc3_finding_kinds, finding_rows, .frontend = "lc3", .has_levels = true);

const struct lc3_kind_row *lc3_kind_row(enum lc3_kind kind) {
#define X(NAME, name, klc3_name, level, ...) {name, klc3_name, LC3_##level, __VA_ARGS__},
  static const struct lc3_kind_row rows[] = {LC3_ISSUES(X)};
#undef X
  return &rows[kind];
}

const char *lc3_level_name(enum lc3_level level) {
  return level == LC3_ERROR ? "error" : level == LC3_WARNING ? "warning" : "none";
}
