// Novelty search: prefers a state that reaches its place in the program in a way that no state that
// ran from there did. A place is an instruction, with the calls that led to it and which of a
// loop's forks it is. The state is novel if its trail has a branch target that all those states
// lacked, so each earlier decision, such as an option, is soon tried with each later one. Some
// picks go to any state, since a trail does not tell all. Site trees share the picks out.
#include "explore/search/site_tree.h"

enum {
  MOST_PLACES = 1 << 16,
  MOST_ORDINAL = 63,
  PICKS_PER_ANY = 3,
  TURNS_AFTER_NEW_CODE = 64,
};

// In order of preference.
enum rank { RANK_URGENT, RANK_NOVEL, RANK_ANY, RANK_COUNT };

struct place_record {
  uint64_t trails[TRAIL_WORDS];
};

struct novelty {
  struct searcher searcher;
  struct map place_numbers; // counted from 1
  VECTOR(struct place_record) places;
  struct site_tree trees[RANK_COUNT]; // a state was of that rank or better when it was added
  uint64_t picks;
  // As they were when the last turn began.
  struct site_node *sites[RANK_COUNT];
  uint64_t effort, coverage_version;
  struct map ordinals; // how many forks each place has had in this turn
};

static uint64_t place_of_state(const struct novelty *novelty, const struct state *state) {
  const struct thread *thread = state_thread(state);
  uint64_t instruction = (uint64_t)(thread->next - novelty->searcher.context->program->code.at);
  return hash_u64(instruction << 32 | thread->frame->call_path) << 8;
}

static uint64_t key_of(const struct novelty *novelty, const struct state *state) {
  return place_of_state(novelty, state) | links_of(state)->ordinal << 1 | 1;
}

// A state that has covered new code goes on for a while, so that its test has an ending.
static bool goes_on(const struct state *state) {
  return state->coverage.is_new && !state->pending && links_of(state)->turns < TURNS_AFTER_NEW_CODE;
}

static enum rank rank_of(const struct novelty *novelty, const struct state *state) {
  const struct search_context *context = novelty->searcher.context;
  uint64_t number = map_get(&novelty->place_numbers, key_of(novelty, state));
  bool is_next =
      context->coverage->uncovered[state_thread(state)->next - context->program->code.at];
  if (goes_on(state) || (is_next && (!number || !state->pending)))
    return RANK_URGENT;
  uint64_t fresh = !number;
  for (size_t i = 0; number && state->coverage.trail && i < TRAIL_WORDS; i++)
    fresh |= state->coverage.trail->words[i] & ~novelty->places.at[number - 1].trails[i];
  return fresh ? RANK_NOVEL : RANK_ANY;
}

static void forget(struct novelty *novelty) {
  map_clear(&novelty->place_numbers);
  novelty->places.count = 0;
}

static void remember(struct novelty *novelty, const struct state *state) {
  if (novelty->places.count == MOST_PLACES)
    forget(novelty);
  uint64_t *number = map_slot(&novelty->place_numbers, key_of(novelty, state));
  if (!*number) {
    VECTOR_PUSH(novelty->places, (struct place_record){{0}});
    *number = novelty->places.count;
  }
  for (size_t i = 0; state->coverage.trail && i < TRAIL_WORDS; i++)
    novelty->places.at[*number - 1].trails[i] |= state->coverage.trail->words[i];
}

static void enlist(struct novelty *novelty, struct state *state) {
  for (enum rank rank = rank_of(novelty, state); rank < RANK_COUNT; rank++)
    site_tree_add(&novelty->trees[rank], state);
}

static void novelty_remove(struct searcher *searcher, struct state *state) {
  for (enum rank rank = 0; rank < RANK_COUNT; rank++)
    site_tree_remove(&((struct novelty *)searcher)->trees[rank], state);
}

static void novelty_add(struct searcher *searcher, struct state *parent, struct state *state) {
  struct novelty *novelty = (struct novelty *)searcher;
  uint64_t *ordinal = map_slot(&novelty->ordinals, place_of_state(novelty, state) | 1);
  links_of(state)->ordinal = parent ? (uint8_t)min_u64((*ordinal)++, MOST_ORDINAL) : 0;
  links_of(state)->turns = 0;
  for (enum rank rank = 0; rank < RANK_COUNT; rank++)
    links_of(state)->sites[rank].node = NULL;
  enlist(novelty, state);
}

static void novelty_update(struct searcher *searcher, struct state *state) {
  novelty_remove(searcher, state);
  links_of(state)->ordinal = 0;
  links_of(state)->turns += links_of(state)->turns < UINT8_MAX;
  enlist((struct novelty *)searcher, state);
}

static struct state *novelty_pick(struct searcher *searcher) {
  struct novelty *novelty = (struct novelty *)searcher;
  bool takes_any = ++novelty->picks % PICKS_PER_ANY == 0;
  for (enum rank rank = 0; rank < RANK_ANY && !takes_any; rank++)
    for (struct state *state; (state = site_tree_pick(&novelty->trees[rank]));) {
      if (rank_of(novelty, state) <= rank)
        return state;
      site_tree_remove(&novelty->trees[rank], state);
    }
  return site_tree_pick(&novelty->trees[RANK_ANY]);
}

static void novelty_start_turn(struct searcher *searcher, struct state *state) {
  struct novelty *novelty = (struct novelty *)searcher;
  const struct search_context *context = searcher->context;
  for (enum rank rank = 0; rank < RANK_COUNT; rank++) {
    site_tree_charge(novelty->sites[rank], counters_effort(context->counters) - novelty->effort,
                     context->coverage->version != novelty->coverage_version);
    novelty->sites[rank] = links_of(state)->sites[rank].node;
  }
  novelty->effort = counters_effort(context->counters);
  novelty->coverage_version = context->coverage->version;
  map_clear(&novelty->ordinals);
  remember(novelty, state);
}

static void novelty_finish(struct searcher *searcher) {
  struct novelty *novelty = (struct novelty *)searcher;
  map_free(&novelty->place_numbers);
  map_free(&novelty->ordinals);
  VECTOR_FREE(novelty->places);
  for (enum rank rank = 0; rank < RANK_COUNT; rank++)
    site_tree_free(&novelty->trees[rank]);
}

struct searcher *novelty_searcher_new(struct search_context *context) {
  struct novelty *novelty = xcalloc(1, sizeof *novelty);
  novelty->searcher = (struct searcher){.add = novelty_add,
                                        .remove = novelty_remove,
                                        .start_turn = novelty_start_turn,
                                        .update = novelty_update,
                                        .pick = novelty_pick,
                                        .finish = novelty_finish};
  for (enum rank rank = 0; rank < RANK_COUNT; rank++)
    novelty->trees[rank] = (struct site_tree){.context = context, .link = rank};
  return &novelty->searcher;
}
