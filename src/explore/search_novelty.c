// Novelty search: prefers a state that reaches its place in the program in a way that no state
// picked there has. A place is an instruction, with the calls that led to it and which of a loop's
// forks it is. The state is novel if its trail has a branch target that all those states lacked, so
// each earlier decision, such as an option, is soon tried with each later one. When no novel state
// is left, all is forgotten and another round begins.
#include "explore/searcher.h"

#include <string.h>

enum {
  MOST_PLACES = 1 << 16,
  MOST_ORDINAL = 63,
  LEAST_SAMPLE = 256, // of the states, looked at to start a round
  SAMPLE_SHARE = 16,
};

// In order of preference.
enum rank { RANK_UNFINISHED, RANK_NEW_CODE, RANK_NEW_PLACE, RANK_NEW_TRAIL, RANK_COUNT };

struct place_record {
  uint64_t trails[TRAIL_WORDS];
};

struct novelty {
  struct searcher searcher;
  struct map place_numbers; // counted from 1
  VECTOR(struct place_record) places;
  state_vector candidates[RANK_COUNT]; // each was of that rank when it was added
  struct map ordinals;                 // how many forks each place has had in this turn
};

static uint64_t place_of_state(const struct novelty *novelty, const struct state *state) {
  const struct thread *thread = state_thread(state);
  uint64_t instruction = (uint64_t)(thread->next - novelty->searcher.context->program->code.at);
  return hash_u64(instruction << 32 | thread->frame->call_path) << 8;
}

static uint64_t key_of(const struct novelty *novelty, const struct state *state) {
  return place_of_state(novelty, state) | state->links.ordinal << 1 | 1;
}

// RANK_COUNT if it is not novel.
static enum rank rank_of(const struct novelty *novelty, const struct state *state) {
  const struct search_context *context = novelty->searcher.context;
  uint64_t number = map_get(&novelty->place_numbers, key_of(novelty, state));
  if (context->coverage->uncovered[state_thread(state)->next - context->program->code.at] &&
      (!number || !state->pending))
    return RANK_NEW_CODE;
  if (!number)
    return RANK_NEW_PLACE;
  uint64_t fresh = 0;
  for (size_t i = 0; state->trail && i < TRAIL_WORDS; i++)
    fresh |= state->trail->words[i] & ~novelty->places.at[number - 1].trails[i];
  return fresh ? RANK_NEW_TRAIL : RANK_COUNT;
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
  for (size_t i = 0; state->trail && i < TRAIL_WORDS; i++)
    novelty->places.at[*number - 1].trails[i] |= state->trail->words[i];
}

static void enlist(struct novelty *novelty, struct state *state, enum rank rank) {
  state->links.rank = rank;
  if (rank == RANK_COUNT)
    return;
  state->links.candidate = (uint32_t)novelty->candidates[rank].count;
  VECTOR_PUSH(novelty->candidates[rank], state);
}

static void novelty_remove(struct searcher *searcher, struct state *state) {
  if (state->links.rank == RANK_COUNT)
    return;
  state_vector *candidates = &((struct novelty *)searcher)->candidates[state->links.rank];
  struct state *last = VECTOR_POP(*candidates);
  last->links.candidate = state->links.candidate;
  candidates->at[last->links.candidate] = last;
  state->links.rank = RANK_COUNT;
}

static void novelty_add(struct searcher *searcher, struct state *parent, struct state *state) {
  struct novelty *novelty = (struct novelty *)searcher;
  uint64_t *ordinal = map_slot(&novelty->ordinals, place_of_state(novelty, state) | 1);
  state->links.ordinal = parent ? (uint8_t)min_u64((*ordinal)++, MOST_ORDINAL) : 0;
  state->links.turns = 0;
  enlist(novelty, state, rank_of(novelty, state));
}

// What a state was picked for may show only later, so it gets a few more turns; and many more if it
// has covered new code, so that its test has an ending.
static void novelty_update(struct searcher *searcher, struct state *state) {
  struct novelty *novelty = (struct novelty *)searcher;
  novelty_remove(searcher, state);
  state->links.ordinal = 0;
  state->links.turns += state->links.turns < UINT8_MAX;
  bool goes_on =
      !state->pending && state->links.turns < (state->covered_new ? 64 : getenv_n("TURNS", 4));
  enlist(novelty, state, goes_on ? RANK_UNFINISHED : rank_of(novelty, state));
}

static struct state *random_state(struct search_context *context, const state_vector *states) {
  return states->at[random_below(&context->random, states->count)];
}

static struct state *take_candidate(struct novelty *novelty) {
  for (enum rank rank = 0; rank < RANK_COUNT; rank++)
    while (novelty->candidates[rank].count) {
      struct state *state = random_state(novelty->searcher.context, &novelty->candidates[rank]);
      novelty_remove(&novelty->searcher, state);
      enum rank now = rank == RANK_UNFINISHED ? rank : rank_of(novelty, state);
      if (now <= rank)
        return state;
      enlist(novelty, state, now);
    }
  return NULL;
}

static void start_round(struct novelty *novelty) {
  struct search_context *context = novelty->searcher.context;
  forget(novelty);
  for (size_t left = LEAST_SAMPLE + context->states.count / SAMPLE_SHARE; left--;) {
    struct state *state = random_state(context, &context->states);
    if (state->links.rank == RANK_COUNT)
      enlist(novelty, state, rank_of(novelty, state));
  }
}

static struct state *novelty_pick(struct searcher *searcher) {
  struct novelty *novelty = (struct novelty *)searcher;
  struct state *state = take_candidate(novelty);
  if (!state) {
    start_round(novelty);
    state = take_candidate(novelty);
  }
  return state;
}

static void novelty_start_turn(struct searcher *searcher, struct state *state) {
  struct novelty *novelty = (struct novelty *)searcher;
  map_clear(&novelty->ordinals);
  remember(novelty, state);
}

static void novelty_finish(struct searcher *searcher) {
  struct novelty *novelty = (struct novelty *)searcher;
  map_free(&novelty->place_numbers);
  map_free(&novelty->ordinals);
  VECTOR_FREE(novelty->places);
  for (enum rank rank = 0; rank < RANK_COUNT; rank++)
    VECTOR_FREE(novelty->candidates[rank]);
}

struct searcher *novelty_searcher_new(void) {
  struct novelty *novelty = xcalloc(1, sizeof *novelty);
  novelty->searcher = (struct searcher){.add = novelty_add,
                                        .remove = novelty_remove,
                                        .start_turn = novelty_start_turn,
                                        .update = novelty_update,
                                        .pick = novelty_pick,
                                        .finish = novelty_finish};
  return &novelty->searcher;
}
