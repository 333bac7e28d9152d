// The concolic searchers. Each runs one state to its end, and then picks a fork that some run left
// behind: that is, it negates one branch of that run.
//
// CREST's random-branch search takes a fork of the latest path, and its CFG-directed search takes
// one near a goal. SAGE's generational search first gives each fork a trial, which is a concrete
// run, and then runs symbolically those whose trials covered the most new code. A fork's own forks
// all lie past the branch that made it, which is SAGE's bound.
#include "explore/explore.h"
#include "explore/search/goal_distances.h"

#include <assert.h>

enum {
  MOST_TURNS = 256, // before a run that does not end lets others go first
  NEAR = 8,
  FARTHEST_FOR_TRIALS = 64, // a trial is cheap, so distance counts for less
  EFFORT_PER_TRY = 1 << 14,
  MOST_COMPARED = 256,
  SHORT_INPUT = 20, // bytes
};

// States that are alike, in no order.
struct lane {
  state_vector states;
  struct account *account; // of a site's lane, which is among its busy ones unless it is empty
  uint32_t position;
  uint64_t distance, tries;
  uint64_t trails[TRAIL_WORDS]; // of its trials
};

enum work { WORK_FORKS, WORK_PROMISING, WORK_REST, WORK_COUNT };
static const unsigned shares[WORK_COUNT] = {4, 4, 1};

// The effort is shared among accounts. Short inputs have their own, or long ones would drown them.
struct account {
  enum work work;
  struct lane lane;                // for WORK_FORKS, those of the latest path under random-branch
  VECTOR(struct lane *) busy;      // the lanes of sites
  uint64_t goal_distances_version; // of their distances
  struct state *running;
  struct lane *from;
  unsigned turns;
  uint64_t spent;
};

struct concolic {
  struct searcher searcher;
  enum searcher_kind kind;
  unsigned link;
  struct goal_distances goal_distances;
  struct map sites; // from a call path and an instruction to the lane of its forks
  struct account accounts[2 * WORK_COUNT];
  struct account *latest; // unless its turn has been charged
  uint64_t effort;        // when that turn began
};

#define ACCOUNT_EACH(account, concolic)                \
  for (struct account *account = (concolic)->accounts; \
       (account) != (concolic)->accounts + COUNT_OF((concolic)->accounts); (account)++)

static struct account *account_of(struct concolic *concolic, const struct state *state,
                                  enum work work) {
  return &concolic->accounts[(state->past.input_bytes > SHORT_INPUT) * WORK_COUNT + work];
}

static struct lane_link *link_of(const struct concolic *concolic, const struct state *state) {
  return &links_of(state)->lanes[concolic->link];
}

static void lane_add(const struct concolic *concolic, struct lane *lane, struct state *state) {
  *link_of(concolic, state) = (struct lane_link){lane, (uint32_t)lane->states.count};
  VECTOR_PUSH(lane->states, state);
}

static void leave_lane(const struct concolic *concolic, struct state *state) {
  struct lane_link *link = link_of(concolic, state);
  struct lane *lane = link->lane;
  if (!lane)
    return;
  struct state *last = VECTOR_POP(lane->states);
  lane->states.at[link->position] = last;
  link_of(concolic, last)->position = link->position;
  link->lane = NULL;
  if (lane->account && !lane->states.count) {
    struct lane *moved = VECTOR_POP(lane->account->busy);
    lane->account->busy.at[lane->position] = moved;
    moved->position = lane->position;
  }
}

static struct lane *site_lane(struct concolic *concolic, const struct state *state) {
  const struct thread *thread = state_thread(state);
  struct account *account = account_of(concolic, state, WORK_FORKS);
  uint64_t next = (uint64_t)(thread->next - concolic->searcher.context->program->code.at);
  uint64_t *slot = map_slot(&concolic->sites, (uint64_t)(account - concolic->accounts) << 56 |
                                                  (uint64_t)thread->frame->call_path << 32 | next);
  if (!*slot)
    *slot = (uintptr_t)xcalloc(1, sizeof(struct lane));
  struct lane *lane = (struct lane *)*slot;
  if (!lane->states.count) {
    lane->account = account;
    lane->position = (uint32_t)account->busy.count;
    lane->distance = goal_distance(&concolic->goal_distances, state);
    VECTOR_PUSH(account->busy, lane);
  }
  return lane;
}

static void concolic_add(struct searcher *searcher, struct state *parent, struct state *state) {
  struct concolic *concolic = (struct concolic *)searcher;
  (void)parent;
  enum work work = !state_is(state, STATE_HAS_RUN) ? WORK_FORKS
                   : links_of(state)->trial_gain   ? WORK_PROMISING
                                                   : WORK_REST;
  bool goes_by_site = work == WORK_FORKS && concolic->kind != SEARCH_RANDOM_BRANCH;
  lane_add(concolic,
           goes_by_site ? site_lane(concolic, state) : &account_of(concolic, state, work)->lane,
           state);
}

static void concolic_remove(struct searcher *searcher, struct state *state) {
  leave_lane((struct concolic *)searcher, state);
  ACCOUNT_EACH (account, (struct concolic *)searcher)
    if (account->running == state)
      account->running = NULL;
}

// Code that is old may still be new after this branch, and lead on from there to code that is not.
static uint32_t count_fresh_targets(struct lane *lane, const struct trail *trail) {
  uint32_t fresh = 0;
  for (size_t i = 0; i < TRAIL_WORDS; i++) {
    fresh += (uint32_t)__builtin_popcountll(trail->words[i] & ~lane->trails[i]);
    lane->trails[i] |= trail->words[i];
  }
  return fresh;
}

static void concolic_update(struct searcher *searcher, struct state *state) {
  struct concolic *concolic = (struct concolic *)searcher;
  if (concolic->kind == SEARCH_GENERATIONAL && searcher->context->wants_trial &&
      state_is(state, STATE_HAS_RUN))
    links_of(state)->trial_gain +=
        count_fresh_targets(link_of(concolic, state)->lane, &searcher->context->trial_trail);
  ACCOUNT_EACH (account, (struct concolic *)searcher) {
    if (account->running != state)
      continue;
    if (++account->turns < MOST_TURNS)
      return;
    links_of(state)->trial_gain /= 2;
  }
  concolic_remove(searcher, state);
  concolic_add(searcher, NULL, state);
}

static struct state *any_of(struct concolic *concolic, const struct lane *lane) {
  return lane->states.at[random_below(&concolic->searcher.context->random, lane->states.count)];
}

// The forks past the negated branch are not on the new path.
static struct state *pick_on_path(struct concolic *concolic, struct lane *path) {
  struct state *picked = any_of(concolic, path);
  for (size_t i = path->states.count; i--;) {
    struct state *state = path->states.at[i];
    if (state->depth > picked->depth) {
      leave_lane(concolic, state);
      lane_add(concolic, &account_of(concolic, state, WORK_REST)->lane, state);
    }
  }
  return picked;
}

// A site's turns are in inverse proportion to its distance.
static struct state *pick_near_goal(struct concolic *concolic, struct account *account) {
  goal_distances_refresh(&concolic->goal_distances, account->busy.count);
  bool is_stale = account->goal_distances_version != concolic->goal_distances.version;
  account->goal_distances_version = concolic->goal_distances.version;
  uint64_t farthest = concolic->kind == SEARCH_GENERATIONAL ? FARTHEST_FOR_TRIALS : UINT64_MAX;
  uint64_t least = UINT64_MAX;
  struct lane *best = account->busy.at[0];
  VECTOR_EACH (each, account->busy) {
    struct lane *lane = *each;
    if (is_stale)
      lane->distance = goal_distance(&concolic->goal_distances, lane->states.at[0]);
    uint64_t cost = (min_u64(lane->distance, farthest) + NEAR) * (lane->tries + 1);
    if (cost < least) {
      least = cost;
      best = lane;
    }
  }
  best->tries++;
  account->from = best;
  bool takes_newest = random_next(&concolic->searcher.context->random) & 1;
  return takes_newest ? VECTOR_LAST(best->states) : any_of(concolic, best);
}

static struct state *pick_promising(struct concolic *concolic, const struct lane *lane) {
  struct state *best = VECTOR_LAST(lane->states);
  for (size_t i = 0; i < MOST_COMPARED && i < lane->states.count; i++) {
    struct state *state =
        lane->states.count <= MOST_COMPARED ? lane->states.at[i] : any_of(concolic, lane);
    best = links_of(state)->trial_gain > links_of(best)->trial_gain ? state : best;
  }
  return best;
}

static struct state *pick_from(struct concolic *concolic, struct account *account) {
  if (account->work == WORK_PROMISING)
    return pick_promising(concolic, &account->lane);
  if (account->work == WORK_REST)
    return any_of(concolic, &account->lane);
  return account->busy.count ? pick_near_goal(concolic, account)
                             : pick_on_path(concolic, &account->lane);
}

// An account with nothing to do saves nothing up.
static struct account *choose_account(struct concolic *concolic) {
  struct account *chosen = NULL;
  ACCOUNT_EACH (account, concolic)
    if ((account->running || account->lane.states.count || account->busy.count) &&
        (!chosen || account->spent < chosen->spent))
      chosen = account;
  assert(chosen);
  ACCOUNT_EACH (account, concolic)
    account->spent = max_u64(account->spent, chosen->spent);
  return chosen;
}

static void charge_latest(struct concolic *concolic) {
  struct account *account = concolic->latest;
  uint64_t effort = counters_effort(concolic->searcher.context->counters);
  if (account) {
    account->spent += (effort - concolic->effort) / shares[account->work] + 1;
    if (account->from)
      account->from->tries += (effort - concolic->effort) / EFFORT_PER_TRY;
  }
  concolic->latest = NULL;
  concolic->effort = effort;
}

// A turn that another searcher picked ends ours.
static void concolic_start_turn(struct searcher *searcher, struct state *state) {
  struct concolic *concolic = (struct concolic *)searcher;
  if (concolic->latest && concolic->latest->running != state)
    charge_latest(concolic);
}

static struct state *concolic_pick(struct searcher *searcher) {
  struct concolic *concolic = (struct concolic *)searcher;
  charge_latest(concolic);
  struct account *account = concolic->latest = choose_account(concolic);
  if (account->running)
    return account->running;
  struct state *state = pick_from(concolic, account);
  if (concolic->kind == SEARCH_GENERATIONAL && !state_is(state, STATE_HAS_RUN) &&
      !state_is(state, STATE_PROBE)) {
    searcher->context->wants_trial = true;
    return state;
  }
  leave_lane(concolic, state);
  account->turns = 0;
  return account->running = state;
}

static void concolic_finish(struct searcher *searcher) {
  struct concolic *concolic = (struct concolic *)searcher;
  MAP_EACH (entry, concolic->sites) {
    VECTOR_FREE(((struct lane *)entry->value)->states);
    free((void *)entry->value);
  }
  ACCOUNT_EACH (account, concolic) {
    VECTOR_FREE(account->lane.states);
    VECTOR_FREE(account->busy);
  }
  map_free(&concolic->sites);
  goal_distances_free(&concolic->goal_distances);
}

struct searcher *concolic_searcher_new(const struct search_context *context, unsigned kind,
                                       unsigned link) {
  struct concolic *concolic = xcalloc(1, sizeof *concolic);
  concolic->searcher = (struct searcher){.add = concolic_add,
                                         .remove = concolic_remove,
                                         .start_turn = concolic_start_turn,
                                         .update = concolic_update,
                                         .pick = concolic_pick,
                                         .finish = concolic_finish};
  concolic->kind = kind;
  concolic->link = link;
  ACCOUNT_EACH (account, concolic)
    account->work = (account - concolic->accounts) % WORK_COUNT;
  goal_distances_init(&concolic->goal_distances, context);
  return &concolic->searcher;
}
