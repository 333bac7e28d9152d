#include "explore/search/goal_distances.h"

enum {
  MAX_FRAMES = 32,    // that are looked through for a goal after a return
  REFRESH_RATIO = 32, // effort between refreshes, for each instruction and each item
};

void goal_distances_init(struct goal_distances *goal_distances,
                         const struct search_context *context) {
  *goal_distances = (struct goal_distances){.context = context};
  distances_init(&goal_distances->distances, context->program);
  if (context->target)
    distances_update(&goal_distances->distances, context->target);
}

void goal_distances_free(struct goal_distances *goal_distances) {
  distances_free(&goal_distances->distances);
}

bool goal_distances_refresh(struct goal_distances *goal_distances, size_t items) {
  const struct search_context *context = goal_distances->context;
  uint64_t now = counters_effort(context->counters);
  uint64_t cost = goal_distances->distances.count + 8 * items;
  if (context->target || goal_distances->version == context->coverage->version ||
      (goal_distances->version && now - goal_distances->refreshed_at < REFRESH_RATIO * cost))
    return false;
  goal_distances->version = context->coverage->version;
  goal_distances->refreshed_at = now;
  distances_update(&goal_distances->distances, context->coverage->uncovered);
  return true;
}

uint64_t goal_distance(const struct goal_distances *goal_distances, const struct state *state) {
  const struct distances *distances = &goal_distances->distances;
  const struct instruction *code = goal_distances->context->program->code.at;
  const struct frame *frame = state_thread(state)->frame;
  size_t at = (size_t)(state_thread(state)->next - code);
  uint64_t best = distances->to_uncovered[at], walked = 0;
  for (unsigned depth = 0; frame->call && depth < MAX_FRAMES; depth++, frame = frame->caller) {
    walked += distances->to_return[at];
    if (walked >= best)
      break;
    at = (size_t)(frame->call - code) + 1;
    best = min_u64(best, walked + distances->to_uncovered[at]);
  }
  return min_u64(best, UINT16_MAX);
}
