// How far states are from the run's goals: the code that has not run yet, or the target.
#pragma once
#include "explore/search/searcher.h"
#include "ir/analysis/distance.h"

struct goal_distances {
  const struct search_context *context;
  struct distances distances;
  uint64_t version, refreshed_at; // of coverage, and in effort
};

void goal_distances_init(struct goal_distances *goal_distances,
                         const struct search_context *context);
void goal_distances_free(struct goal_distances *goal_distances);
// Distances go stale as coverage grows. They are renewed as often as that, and the caller's work on
// each of `items`, stays a small share of the run. Returns whether they were.
bool goal_distances_refresh(struct goal_distances *goal_distances, size_t items);
// In instructions, returning from calls if need be; at most UINT16_MAX.
uint64_t goal_distance(const struct goal_distances *goal_distances, const struct state *state);
