// Coverage search: picks at random, with more weight for a state that is near uncovered code or
// that covered some a few forks ago.
#include "explore/search/goal_distances.h"

enum { NEAR = 8 }; // instructions; code this near counts about as much as code that is next

struct weighted {
  struct searcher searcher;
  struct goal_distances goal_distances;
  uint64_t *sums; // a binary heap of sums, whose leaves are the states' weights
  size_t leaves;
};

static uint64_t weight_of(const struct weighted *weighted, const struct state *state) {
  const uint64_t full = UINT64_C(1) << 32;
  uint64_t distance = goal_distance(&weighted->goal_distances, state) + NEAR;
  uint64_t idle = min_u64(state->coverage.idle_forks, UINT16_MAX) + 2;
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
  if (links_of(state)->index < weighted->leaves)
    set_weight(weighted, links_of(state)->index, weight_of(weighted, state));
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
  set_weight(weighted, links_of(state)->index, weighted->sums[weighted->leaves + last]);
  set_weight(weighted, last, 0);
}

static struct state *weighted_pick(struct searcher *searcher) {
  struct weighted *weighted = (struct weighted *)searcher;
  if (goal_distances_refresh(&weighted->goal_distances, searcher->context->states.count))
    weigh_all(weighted);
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
  goal_distances_free(&((struct weighted *)searcher)->goal_distances);
  free(((struct weighted *)searcher)->sums);
}

struct searcher *coverage_searcher_new(const struct search_context *context) {
  struct weighted *weighted = xcalloc(1, sizeof *weighted);
  weighted->searcher = (struct searcher){.add = weighted_add,
                                         .remove = weighted_remove,
                                         .update = weighted_update,
                                         .pick = weighted_pick,
                                         .finish = weighted_finish};
  goal_distances_init(&weighted->goal_distances, context);
  weighted->leaves = 1;
  weighted->sums = xcalloc(2, sizeof *weighted->sums);
  return &weighted->searcher;
}
