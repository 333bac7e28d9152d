// Charges the time to the stage that is running. Reading the clock costs as much as the first
// stages do, so they are timed on a sample of the queries, each of which stands for several.
#pragma once
#include "base/counters.h"
#include "base/system/clock.h"

struct stopwatch {
  enum stage stage;
  unsigned weight; // 0 while it is not running
  uint64_t since;
};

static inline unsigned stopwatch_sample(uint64_t query_number) {
  enum { ALL_TIMED = 1024, PERIOD = 31 };
  return query_number < ALL_TIMED ? 1 : query_number % PERIOD ? 0 : PERIOD;
}

static inline void stopwatch_switch(struct stopwatch *watch, struct counters *counters,
                                    enum stage stage, unsigned weight) {
  if (!(watch->weight | weight))
    return;
  uint64_t now = clock_nanoseconds();
  uint64_t spent = (now - watch->since) * watch->weight;
  counters->stages[watch->stage].nanoseconds += spent;
  counters->solver_nanoseconds += spent;
  *watch = (struct stopwatch){stage, weight, now};
}
