#include "base/outcomes.h"

#include "base/lc3_issues.h"

#include <string.h>

static const struct {
  const char *name;
  bool goes_on;
  enum severity severity;
} kinds[] = {
#define X(NAME, name, goes_on, severity) {name, goes_on, SEVERITY_##severity},
    FINDING_KINDS(X)
#undef X
};

static const struct {
  const char *name, *meaning;
} reasons[] = {
#define X(NAME, name, meaning) {name, meaning},
    LOSS_REASONS(X)
#undef X
};

const char *finding_kind_name(enum finding_kind kind) {
  return kind < FINDING_FIRST_LC3 ? kinds[kind].name : lc3_kind_row(kind - FINDING_FIRST_LC3)->name;
}

bool finding_kind_goes_on(enum finding_kind kind) { return kinds[kind].goes_on; }

// The issues of an LC-3 program are all alike here, since its task gives them levels.
enum severity finding_kind_severity(enum finding_kind kind) {
  return kind < FINDING_FIRST_LC3 ? kinds[kind].severity : SEVERITY_HIGH;
}

const struct severity_row *finding_kind_severity_row(enum finding_kind kind) {
#define X(NAME, ...) {__VA_ARGS__},
  static const struct severity_row rows[] = {SEVERITIES(X)};
#undef X
  return &rows[finding_kind_severity(kind)];
}

bool finding_kind_named(const char *name, enum finding_kind *kind) {
  for (*kind = 0; *kind < FINDING_KIND_COUNT; ++*kind)
    if (strcmp(kinds[*kind].name, name) == 0)
      return true;
  return false;
}

const char *loss_reason_name(enum loss_reason reason) { return reasons[reason].name; }

const char *loss_reason_meaning(enum loss_reason reason) { return reasons[reason].meaning; }

bool loss_reason_named(const char *name, enum loss_reason *reason) {
  for (*reason = 0; *reason < LOSS_REASON_COUNT; ++*reason)
    if (strcmp(loss_reason_name(*reason), name) == 0)
      return true;
  return false;
}
