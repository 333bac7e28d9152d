#include "explore/search/search.h"

#include "ir/analysis/flow.h"

enum { LEADERS = 1 << SEARCH_NOVELTY | CONCOLIC_SEARCHERS, LEADER_SHARE = 8, FAVOURITE_SHARE = 90 };
enum { CROWD = 256, STALL_FACTOR = 8, UNCOVERED_SHARE = 10 };
_Static_assert(SEARCH_DFS == 0, "search_pick takes it for the first");

static unsigned count_lanes(uint32_t kinds) {
  return (unsigned)__builtin_popcount(kinds & CONCOLIC_SEARCHERS & ~(1U << SEARCH_DART));
}

// There is always room for one lane, since a reused run may add a searcher.
size_t search_state_bytes(uint32_t kinds) {
  return sizeof(struct search_links) + max_u64(count_lanes(kinds), 1) * sizeof(struct lane_link);
}

static struct searcher *searcher_new(enum searcher_kind kind, uint32_t kinds,
                                     struct search_context *context) {
  switch (kind) {
  case SEARCH_DART:
  case SEARCH_DFS: return depth_first_new();
  case SEARCH_BFS: return breadth_first_new();
  case SEARCH_RANDOM_PATH: return random_path_new();
  case SEARCH_NOVELTY: return novelty_searcher_new(context);
  case SEARCH_COVERAGE: return coverage_searcher_new(context);
  case SEARCH_RANDOM_BRANCH:
  case SEARCH_CFG:
  case SEARCH_GENERATIONAL:
  case SEARCH_COUNT: break;
  }
  return concolic_searcher_new(context, kind, count_lanes(kinds >> kind << kind) - 1);
}

void search_init(struct search *search, uint32_t kinds, bool is_default) {
  search->finishes = is_default && !(kinds & (1 << SEARCH_DFS | CONCOLIC_SEARCHERS));
  kinds |= search->finishes << SEARCH_DFS;
  uint32_t favourites = is_default << SEARCH_DFS;
  if (kinds >> SEARCH_DART & 1) // they are one queue
    kinds &= ~(1U << SEARCH_DFS);
  for (enum searcher_kind kind = 0; kind < SEARCH_COUNT; kind++)
    if (kinds >> kind & 1) {
      search->searchers[search->count] = searcher_new(kind, kinds, &search->context);
      search->searchers[search->count]->share = favourites >> kind & 1 ? FAVOURITE_SHARE
                                                : LEADERS >> kind & 1  ? LEADER_SHARE
                                                                       : 1;
      search->searchers[search->count++]->context = &search->context;
    }
}

void search_free(struct search *search) {
  for (unsigned i = 0; i < search->count; i++) {
    if (search->searchers[i]->finish)
      search->searchers[i]->finish(search->searchers[i]);
    free(search->searchers[i]);
  }
  VECTOR_FREE(search->context.states);
}

void search_add(struct search *search, struct state *parent, struct state *state) {
  links_of(state)->index = (uint32_t)search->context.states.count;
  VECTOR_PUSH(search->context.states, state);
  for (unsigned i = 0; i < search->count; i++)
    search->searchers[i]->add(search->searchers[i], parent, state);
}

void search_remove(struct search *search, struct state *state) {
  for (unsigned i = 0; i < search->count; i++)
    search->searchers[i]->remove(search->searchers[i], state);
  struct state *last = VECTOR_POP(search->context.states);
  links_of(last)->index = links_of(state)->index;
  search->context.states.at[links_of(last)->index] = last;
}

// While depth-first search finishes the run, the others hear only of states that come and go.
static unsigned count_listeners(const struct search *search) {
  return search->is_diving ? 1 : search->count;
}

void search_start_turn(struct search *search, struct state *state) {
  for (unsigned i = 0; i < count_listeners(search); i++)
    if (search->searchers[i]->start_turn)
      search->searchers[i]->start_turn(search->searchers[i], state);
}

void search_update(struct search *search, struct state *state) {
  for (unsigned i = 0; i < count_listeners(search); i++)
    if (search->searchers[i]->update)
      search->searchers[i]->update(search->searchers[i], state);
}

// A function of the user's that is named but not lowered counts as one of the average size.
bool search_is_nearly_covered(const struct search_context *context) {
  const struct program *program = context->program;
  uint64_t coverable = 0, uncovered = 0, lowered = 0;
  struct map deferred = {0};
  for (uint32_t i = 1; i < program->code.count; i++) {
    const struct instruction *at = &program->code.at[i];
    coverable += exec_is_coverable(program, i);
    uncovered += context->coverage->uncovered[i];
    if (flow_calls_new_code(program, at))
      map_put(&deferred, (uint64_t)at->a + 1, true);
  }
  VECTOR_EACH (index, program->lowered)
    lowered += !program->functions.at[*index].in_runtime;
  uint64_t unseen = deferred.count * coverable / max_u64(lowered, 1);
  map_free(&deferred);
  return (uncovered + unseen) * UNCOVERED_SHARE <= coverable + unseen;
}

// With little left to cover, the run can only aim to finish. Depth-first search does that several
// times as fast as the others, since few states wait and they stay in the processor's caches.
static bool wants_to_finish(struct search *search) {
  const struct search_context *context = &search->context;
  uint64_t forks = context->counters->forks;
  if (search->coverage_version != context->coverage->version) {
    search->coverage_version = context->coverage->version;
    search->stalled_at = forks * STALL_FACTOR;
    search->is_judged = false;
  }
  if (context->states.count < CROWD || forks < search->stalled_at ||
      search->effort < search->rests_until)
    return false;
  if (!search->is_judged)
    search->is_nearly_covered = search_is_nearly_covered(context);
  search->is_judged = true;
  return search->is_nearly_covered;
}

// In a loop that need never end, depth-first search only piles states up, and those would crowd the
// shallow ones out. So it rests once it has added more than it has ended by some allowance, until
// the effort has doubled. Each rest doubles the allowance too, so it gets through any finite tree.
static void judge_dive(struct search *search) {
  size_t states = search->context.states.count;
  if (search->is_diving)
    search->piled = search->piled + states - min_u64(search->piled + states, search->states);
  search->states = states;
  if (search->piled <= (uint64_t)CROWD << search->rests)
    return;
  search->piled = 0;
  search->rests++;
  search->rests_until = 2 * search->effort;
}

struct state *search_pick(struct search *search) {
  if (search->count > 1) {
    uint64_t effort = counters_effort(search->context.counters);
    search->spent[search->turn] +=
        (effort - search->effort) / search->searchers[search->turn]->share + 1;
    search->effort = effort;
    judge_dive(search);
    // Depth-first search is the first searcher, if there is one. While it rests it gains no credit.
    unsigned first = search->finishes && !wants_to_finish(search);
    search->turn = (unsigned)max_u64(search->turn, first);
    for (unsigned i = first; i < search->count; i++)
      search->turn = search->spent[i] < search->spent[search->turn] ? i : search->turn;
    if (first)
      search->spent[0] = search->spent[search->turn];
    search->is_diving = search->finishes && !search->turn;
  }
  return search->searchers[search->turn]->pick(search->searchers[search->turn]);
}
