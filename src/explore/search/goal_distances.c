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
  bool is_current = goal_distances->version == context->coverage->version &&
                    goal_distances->distances.count == context->program->code.count;
  if (context->target || is_current ||
      (goal_distances->version && now - goal_distances->refreshed_at < REFRESH_RATIO * cost))
    return false;
  goal_distances->version = context->coverage->version;
  goal_distances->refreshed_at = now;
  distances_update(&goal_distances->distances, context->coverage->uncovered);
  return true;
}

// Code that was lowered since the last refresh is judged by the instruction alone.
static uint64_t to_goal(const struct goal_distances *goal_distances, size_t at) {
  if (at < goal_distances->distances.count)
    return goal_distances->distances.to_uncovered[at];
  return goal_distances->context->coverage->uncovered[at] ? 0 : DISTANCE_NONE;
}

uint64_t goal_distance(const struct goal_distances *goal_distances, const struct state *state) {
  const struct distances *distances = &goal_distances->distances;
  const struct instruction *code = goal_distances->context->program->code.at;
  const struct frame *frame = state_thread(state)->frame;
  size_t at = (size_t)(state_thread(state)->next - code);
  uint64_t best = to_goal(goal_distances, at), walked = 0;
  for (unsigned depth = 0; frame->call && depth < MAX_FRAMES; depth++, frame = frame->caller) {
    walked += at < distances->count ? distances->to_return[at] : 0;
    if (walked >= best)
      break;
    at = (size_t)(frame->call - code) + 1;
    best = min_u64(best, walked + to_goal(goal_distances, at));
  }
  return min_u64(best, UINT16_MAX);
}
