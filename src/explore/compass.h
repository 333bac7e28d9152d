// How far states are from the run's goals: the code that has not run yet, or the target.
#pragma once
#include "explore/searcher.h"
#include "ir/distance.h"

struct compass {
  const struct search_context *context;
  struct distances distances;
  uint64_t version, refreshed_at; // of coverage, and in effort
};

void compass_init(struct compass *compass, const struct search_context *context);
void compass_free(struct compass *compass);
// Distances go stale as coverage grows. They are renewed as often as that, and the caller's work on
// each of `items`, stays a small share of the run. Returns whether they were.
bool compass_refresh(struct compass *compass, size_t items);
// In instructions, returning from calls if need be; at most UINT16_MAX.
uint64_t compass_distance(const struct compass *compass, const struct state *state);
