#include "explore/compass.h"

enum {
  MAX_FRAMES = 32,    // that are looked through for a goal after a return
  REFRESH_RATIO = 32, // effort between refreshes, for each instruction and each item
};

void compass_init(struct compass *compass, const struct search_context *context) {
  *compass = (struct compass){.context = context};
  distances_init(&compass->distances, context->program);
  if (context->target)
    distances_update(&compass->distances, context->target);
}

void compass_free(struct compass *compass) { distances_free(&compass->distances); }

bool compass_refresh(struct compass *compass, size_t items) {
  const struct search_context *context = compass->context;
  uint64_t now = counters_effort(context->counters);
  uint64_t cost = compass->distances.count + 8 * items;
  if (context->target || compass->version == context->coverage->version ||
      (compass->version && now - compass->refreshed_at < REFRESH_RATIO * cost))
    return false;
  compass->version = context->coverage->version;
  compass->refreshed_at = now;
  distances_update(&compass->distances, context->coverage->uncovered);
  return true;
}

uint64_t compass_distance(const struct compass *compass, const struct state *state) {
  const struct distances *distances = &compass->distances;
  const struct instruction *code = compass->context->program->code.at;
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
