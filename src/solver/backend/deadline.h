// When a query under way must be given up.
#pragma once
#include "base/clock.h"

#include <stdatomic.h>
#include <stdbool.h>

struct deadline {
  const atomic_int *stop; // may be NULL
  double time;            // 0 for none
};

static inline bool deadline_has_passed(const struct deadline *deadline) {
  return (deadline->stop && atomic_load_explicit(deadline->stop, memory_order_relaxed)) ||
         (deadline->time > 0 && clock_seconds() > deadline->time);
}
