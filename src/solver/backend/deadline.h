// When a query under way must be given up: at a signal, at a time, or for lack of memory.
#pragma once
#include "base/system/clock.h"
#include "base/system/memory_use.h"

#include <stdatomic.h>
#include <stdbool.h>

struct deadline {
  const atomic_int *stop;    // may be NULL
  double time;               // 0 for none
  struct memory_use *memory; // may be NULL
  bool *lacks_memory;        // goes with `memory`; once it is set, the deadline has passed
};

// Whether the query must end, given that its next step could take `more` bytes at once.
static inline bool deadline_forbids(const struct deadline *deadline, uint64_t more) {
  if (deadline->memory && (*deadline->lacks_memory || !memory_has_room(deadline->memory, more)))
    return *deadline->lacks_memory = true;
  return (deadline->stop && atomic_load_explicit(deadline->stop, memory_order_relaxed)) ||
         (deadline->time > 0 && clock_seconds() > deadline->time);
}

static inline bool deadline_has_passed(const struct deadline *deadline) {
  return deadline_forbids(deadline, 0);
}

static inline struct deadline deadline_within(struct deadline deadline, double seconds) {
  double time = clock_seconds() + seconds;
  if (seconds > 0 && (deadline.time <= 0 || time < deadline.time))
    deadline.time = time;
  return deadline;
}
