// Coverage search: picks at random, with more weight for a state that is near uncovered code or
// that covered some a few forks ago.
#include "explore/searcher.h"
#include "ir/distance.h"

enum {
  NEAR = 8,           // instructions; code this near counts about as much as code that is next
  MAX_FRAMES = 32,    // that are looked through for uncovered code after a return
  REFRESH_RATIO = 32, // effort between refreshes, for each instruction and each state
};

struct weighted {
  struct searcher searcher;
  struct distances distances;
  uint64_t version, refreshed_at; // of coverage, and in instructions
  uint64_t *sums;                 // a binary heap of sums, whose leaves are the states' weights
  size_t leaves;
};

static uint64_t distance_of(const struct weighted *weighted, const struct state *state) {
  const struct distances *distances = &weighted->distances;
  const struct instruction *code = weighted->searcher.context->program->code.at;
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
  return best;
}

static uint64_t weight_of(const struct weighted *weighted, const struct state *state) {
  const uint64_t full = UINT64_C(1) << 32;
  uint64_t distance = min_u64(distance_of(weighted, state), UINT16_MAX) + NEAR;
  uint64_t idle = min_u64(state->idle_forks, UINT16_MAX) + 2;
  return full / (distance * distance) * NEAR * NEAR + full / (idle * idle * 4) + 1;
}

static void set_weight(struct weighted *weighted, size_t index, uint64_t weight) {
  uint64_t change = weight - weighted->sums[weighted->leaves + index];
  for (size_t at = weighted->leaves + index; at; at /= 2)
    weighted->sums[at] += change;
}

static void weigh_all(struct weighted *weighted) {
  const state_vector *states = &weighted->searcher.context->states;
  free(weighted->sums);
  while (weighted->leaves < states->count)
    weighted->leaves *= 2;
  uint64_t *sums = weighted->sums = xcalloc(2 * weighted->leaves, sizeof *sums);
  for (size_t i = 0; i < states->count; i++)
    sums[weighted->leaves + i] = weight_of(weighted, states->at[i]);
  for (size_t at = weighted->leaves - 1; at; at--)
    sums[at] = sums[2 * at] + sums[2 * at + 1];
}

static void weighted_update(struct searcher *searcher, struct state *state) {
  struct weighted *weighted = (struct weighted *)searcher;
  if (state->links.index < weighted->leaves)
    set_weight(weighted, state->links.index, weight_of(weighted, state));
  else
    weigh_all(weighted);
}

static void weighted_add(struct searcher *searcher, struct state *parent, struct state *state) {
  (void)parent;
  weighted_update(searcher, state);
}

static void weighted_remove(struct searcher *searcher, struct state *state) {
  struct weighted *weighted = (struct weighted *)searcher;
  size_t last = searcher->context->states.count - 1;
  set_weight(weighted, state->links.index, weighted->sums[weighted->leaves + last]);
  set_weight(weighted, last, 0);
}

// Distances go stale as coverage grows; they are renewed as often as stays a small share of the
// run.
static void refresh(struct weighted *weighted) {
  const struct search_context *context = weighted->searcher.context;
  uint64_t now = counters_effort(context->counters);
  uint64_t cost = weighted->distances.count + 8 * context->states.count;
  if (weighted->version == context->coverage->version ||
      (weighted->version && now - weighted->refreshed_at < REFRESH_RATIO * cost))
    return;
  weighted->version = context->coverage->version;
  weighted->refreshed_at = now;
  distances_update(&weighted->distances, context->coverage->uncovered);
  weigh_all(weighted);
}

static struct state *weighted_pick(struct searcher *searcher) {
  struct weighted *weighted = (struct weighted *)searcher;
  refresh(weighted);
  uint64_t target = random_below(&searcher->context->random, weighted->sums[1]);
  size_t at = 1;
  while (at < weighted->leaves) {
    at *= 2;
    if (target >= weighted->sums[at])
      target -= weighted->sums[at++];
  }
  return searcher->context->states.at[at - weighted->leaves];
}

static void weighted_finish(struct searcher *searcher) {
  distances_free(&((struct weighted *)searcher)->distances);
  free(((struct weighted *)searcher)->sums);
}

struct searcher *coverage_searcher_new(const struct program *program) {
  struct weighted *weighted = xcalloc(1, sizeof *weighted);
  weighted->searcher = (struct searcher){.add = weighted_add,
                                         .remove = weighted_remove,
                                         .update = weighted_update,
                                         .pick = weighted_pick,
                                         .finish = weighted_finish};
  distances_init(&weighted->distances, program);
  weighted->leaves = 1;
  weighted->sums = xcalloc(2, sizeof *weighted->sums);
  return &weighted->searcher;
}
