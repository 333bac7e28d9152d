// What each searcher does. All of them hold every state, so that they can take turns.
#pragma once
#include "base/random.h"
#include "exec/exec.h"

enum { GAIN_OF_NEW_CODE = 256 }; // for each instruction that a trial is the first to run

// Where the searchers keep a state.
struct search_links {
  struct {
    struct state *before, *after;
  } queues[2];
  struct fork_node *node;
  struct site_link {
    struct site_node *node;
    uint32_t position;
  } sites[3];
  uint32_t index;
  uint32_t trial_gain; // how much its trial found
  uint8_t ordinal, turns;
  struct lane_link {
    struct lane *lane;
    uint32_t position;
  } lanes[]; // one for each concolic searcher
};

static inline struct search_links *links_of(const struct state *state) {
  return state_owner_part(state);
}

// What searchers share.
struct search_context {
  const struct program *program;
  const struct exec *exec;
  const struct coverage *coverage;
  const bool *target; // as in struct explore_options
  const struct counters *counters;
  struct pool *pool;
  struct random random;
  state_vector states;      // a state is at its links.index
  bool wants_trial;         // for the state that was just picked, instead of a turn
  struct trail trial_trail; // of the latest trial
};

struct searcher {
  struct search_context *context;
  unsigned share; // of the effort, when it takes turns with others
  // `parent` is NULL if the state is no fork of one that is here. The state is already the last of
  // the context's.
  void (*add)(struct searcher *searcher, struct state *parent, struct state *state);
  // The last of the context's states is about to take its index.
  void (*remove)(struct searcher *searcher, struct state *state);
  // The state is about to have a turn, whoever picked it. May be NULL.
  void (*start_turn)(struct searcher *searcher, struct state *state);
  // The state has had a turn. May be NULL.
  void (*update)(struct searcher *searcher, struct state *state);
  struct state *(*pick)(struct searcher *searcher);
  // Frees what the searcher holds besides itself, once it has no states. May be NULL.
  void (*finish)(struct searcher *searcher);
};

struct searcher *depth_first_new(void);
struct searcher *breadth_first_new(void);
struct searcher *random_path_new(void);
struct searcher *novelty_searcher_new(struct search_context *context);
struct searcher *coverage_searcher_new(const struct search_context *context);
// `kind` is one of those in CONCOLIC_SEARCHERS, but for DART, which is depth-first search. `link`
// is its index in each state's `lanes`.
struct searcher *concolic_searcher_new(const struct search_context *context, unsigned kind,
                                       unsigned link);
