// The waiting states, and the searchers that take turns to pick among them.
#pragma once
#include "explore/explore.h"
#include "explore/search/searcher.h"

struct search {
  struct search_context context;
  struct searcher *searchers[SEARCH_COUNT];
  unsigned count, turn;
  uint64_t spent[SEARCH_COUNT]; // the effort of each one's turns, divided by its share
  uint64_t effort;              // at the last pick
  bool finishes;                // it turns to depth-first search when there is little left to cover
  bool is_diving;               // and that has the turn
  bool is_judged, is_nearly_covered;     // at that version of the coverage
  uint64_t coverage_version, stalled_at; // the second is a count of forks
  uint64_t states;                       // at the last pick
  uint64_t piled;                        // by depth-first search, since it last rested
  uint64_t rests, rests_until;           // the second is in effort
};

// `search->context` is filled in already. `kinds` has a bit for each searcher, and `is_default`
// says that the user has not chosen them.
void search_init(struct search *search, uint32_t kinds, bool is_default);
// There must be no states left.
// What these searchers keep in each state.
size_t search_state_bytes(uint32_t kinds);
void search_free(struct search *search);

void search_add(struct search *search, struct state *parent, struct state *state);
void search_remove(struct search *search, struct state *state);
void search_start_turn(struct search *search, struct state *state);
void search_update(struct search *search, struct state *state);
struct state *search_pick(struct search *search);
// Whether nine tenths of the user's code have run.
bool search_is_nearly_covered(const struct search_context *context);
