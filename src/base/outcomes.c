#include "base/outcomes.h"

#include <string.h>

static const struct {
  const char *name, *meaning;
} reasons[] = {
#define X(NAME, name, meaning) {name, meaning},
    LOSS_REASONS(X)
#undef X
};

const char *loss_reason_name(enum loss_reason reason) { return reasons[reason].name; }

const char *loss_reason_meaning(enum loss_reason reason) { return reasons[reason].meaning; }

bool loss_reason_named(const char *name, enum loss_reason *reason) {
  for (*reason = 0; *reason < LOSS_REASON_COUNT; ++*reason)
    if (strcmp(loss_reason_name(*reason), name) == 0)
      return true;
  return false;
}
