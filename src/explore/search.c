#include "explore/search.h"

enum { LEADERS = 1 << SEARCH_NOVELTY | CONCOLIC_SEARCHERS, LEADER_SHARE = 8, FAVOURITE_SHARE = 90 };

static struct searcher *searcher_new(enum searcher_kind kind, struct search_context *context) {
  switch (kind) {
  case SEARCH_DART:
  case SEARCH_DFS: return depth_first_new();
  case SEARCH_BFS: return breadth_first_new();
  case SEARCH_RANDOM_PATH: return random_path_new();
  case SEARCH_NOVELTY: return novelty_searcher_new(context);
  case SEARCH_COVERAGE: return coverage_searcher_new(context);
  default: return concolic_searcher_new(context, kind);
  }
}

void search_init(struct search *search, uint32_t kinds, uint32_t favourites) {
  if (kinds >> SEARCH_DART & 1) // they are one queue
    kinds &= ~(1U << SEARCH_DFS);
  for (enum searcher_kind kind = 0; kind < SEARCH_COUNT; kind++)
    if (kinds >> kind & 1) {
      search->searchers[search->count] = searcher_new(kind, &search->context);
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
  state->links.index = (uint32_t)search->context.states.count;
  VECTOR_PUSH(search->context.states, state);
  for (unsigned i = 0; i < search->count; i++)
    search->searchers[i]->add(search->searchers[i], parent, state);
}

void search_remove(struct search *search, struct state *state) {
  for (unsigned i = 0; i < search->count; i++)
    search->searchers[i]->remove(search->searchers[i], state);
  struct state *last = VECTOR_POP(search->context.states);
  last->links.index = state->links.index;
  search->context.states.at[last->links.index] = last;
}

void search_start_turn(struct search *search, struct state *state) {
  for (unsigned i = 0; i < search->count; i++)
    if (search->searchers[i]->start_turn)
      search->searchers[i]->start_turn(search->searchers[i], state);
}

void search_update(struct search *search, struct state *state) {
  for (unsigned i = 0; i < search->count; i++)
    if (search->searchers[i]->update)
      search->searchers[i]->update(search->searchers[i], state);
}

struct state *search_pick(struct search *search) {
  if (search->count > 1) {
    uint64_t effort = counters_effort(search->context.counters);
    search->spent[search->turn] +=
        (effort - search->effort) / search->searchers[search->turn]->share + 1;
    search->effort = effort;
    for (unsigned i = 0; i < search->count; i++)
      search->turn = search->spent[i] < search->spent[search->turn] ? i : search->turn;
  }
  return search->searchers[search->turn]->pick(search->searchers[search->turn]);
}
