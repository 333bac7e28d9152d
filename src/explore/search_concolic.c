// The concolic searchers. Each runs one state to its end, and then picks a fork that some run left
// behind: that is, it negates one branch of that run.
//
// CREST's random-branch search takes a fork of the latest path, and its CFG-directed search takes
// one near a goal. SAGE's generational search first gives each fork a trial, which is a concrete
// run, and then runs symbolically those whose trials covered the most new code. A fork's own forks
// all lie past the branch that made it, which is SAGE's bound.
#include "explore/compass.h"
#include "explore/explore.h"

enum {
  MOST_TURNS = 256, // before a run that does not end lets others go first
  NEAR = 8,
  FARTHEST_FOR_TRIALS = 64, // a trial is cheap, so distance counts for less
  EFFORT_PER_TRY = 1 << 14,
};

// States that are alike, in no order.
struct lane {
  state_vector states;
  uint32_t position; // of a site's lane among the busy ones, plus 1
  uint64_t distance, tries;
};

// The effort is shared among these.
enum work { WORK_FORKS, WORK_PROMISING, WORK_REST, WORK_COUNT };
static const unsigned shares[WORK_COUNT] = {8, 8, 1};

struct concolic {
  struct searcher searcher;
  enum searcher_kind kind;
  struct compass compass;
  struct map sites;           // from a call path and an instruction to the lane of its forks
  VECTOR(struct lane *) busy; // those of them that are not empty
  struct account {
    struct lane lane; // for WORK_FORKS, those of the latest path under random-branch
    struct state *running;
    struct lane *from;
    unsigned turns;
    uint64_t spent;
  } accounts[WORK_COUNT];
  struct account *latest; // unless its turn has been charged
  uint64_t effort;        // when that turn began
};

static void lane_add(struct lane *lane, struct state *state) {
  state->links.lane = (struct lane_link){lane, (uint32_t)lane->states.count};
  VECTOR_PUSH(lane->states, state);
}

static void leave_lane(struct concolic *concolic, struct state *state) {
  struct lane_link link = state->links.lane;
  if (!link.lane)
    return;
  struct state *last = VECTOR_POP(link.lane->states);
  link.lane->states.at[link.position] = last;
  last->links.lane.position = link.position;
  state->links.lane.lane = NULL;
  if (link.lane->position && !link.lane->states.count) {
    struct lane *moved = VECTOR_POP(concolic->busy);
    concolic->busy.at[link.lane->position - 1] = moved;
    moved->position = link.lane->position;
    link.lane->position = 0;
  }
}

static struct lane *site_lane(struct concolic *concolic, const struct state *state) {
  const struct thread *thread = state_thread(state);
  uint64_t next = (uint64_t)(thread->next - concolic->searcher.context->program->code.at);
  uint64_t *slot = map_slot(&concolic->sites, (uint64_t)thread->frame->call_path << 32 | next);
  if (!*slot)
    *slot = (uintptr_t)xcalloc(1, sizeof(struct lane));
  struct lane *lane = (struct lane *)*slot;
  if (!lane->position) {
    VECTOR_PUSH(concolic->busy, lane);
    lane->position = (uint32_t)concolic->busy.count;
    lane->distance = compass_distance(&concolic->compass, state);
  }
  return lane;
}

static void concolic_add(struct searcher *searcher, struct state *parent, struct state *state) {
  struct concolic *concolic = (struct concolic *)searcher;
  (void)parent;
  if (state->has_run)
    lane_add(&concolic->accounts[state->promise ? WORK_PROMISING : WORK_REST].lane, state);
  else if (concolic->kind == SEARCH_RANDOM_BRANCH)
    lane_add(&concolic->accounts[WORK_FORKS].lane, state);
  else
    lane_add(site_lane(concolic, state), state);
}

static void concolic_remove(struct searcher *searcher, struct state *state) {
  struct concolic *concolic = (struct concolic *)searcher;
  leave_lane(concolic, state);
  for (enum work work = 0; work < WORK_COUNT; work++)
    if (concolic->accounts[work].running == state)
      concolic->accounts[work].running = NULL;
}

static void concolic_update(struct searcher *searcher, struct state *state) {
  struct concolic *concolic = (struct concolic *)searcher;
  for (enum work work = 0; work < WORK_COUNT; work++) {
    struct account *account = &concolic->accounts[work];
    if (account->running != state)
      continue;
    if (++account->turns < MOST_TURNS)
      return;
    state->promise /= 2;
  }
  concolic_remove(searcher, state);
  concolic_add(searcher, NULL, state);
}

static struct state *any_of(struct concolic *concolic, const struct lane *lane) {
  return lane->states.at[random_below(&concolic->searcher.context->random, lane->states.count)];
}

// The forks past the negated branch are not on the new path.
static struct state *pick_on_path(struct concolic *concolic) {
  struct lane *path = &concolic->accounts[WORK_FORKS].lane;
  struct state *picked = any_of(concolic, path);
  for (size_t i = path->states.count; i--;) {
    struct state *state = path->states.at[i];
    if (state->depth > picked->depth) {
      leave_lane(concolic, state);
      lane_add(&concolic->accounts[WORK_REST].lane, state);
    }
  }
  return picked;
}

// A site's turns are in inverse proportion to its distance.
static struct state *pick_near_goal(struct concolic *concolic) {
  bool renewed = compass_refresh(&concolic->compass, concolic->busy.count);
  uint64_t farthest = concolic->kind == SEARCH_GENERATIONAL ? FARTHEST_FOR_TRIALS : UINT64_MAX;
  uint64_t least = UINT64_MAX;
  struct lane *best = concolic->busy.at[0];
  VECTOR_EACH (each, concolic->busy) {
    struct lane *lane = *each;
    if (renewed)
      lane->distance = compass_distance(&concolic->compass, lane->states.at[0]);
    uint64_t cost = (min_u64(lane->distance, farthest) + NEAR) * (lane->tries + 1);
    if (cost < least) {
      least = cost;
      best = lane;
    }
  }
  best->tries++;
  concolic->accounts[WORK_FORKS].from = best;
  bool takes_newest = random_next(&concolic->searcher.context->random) & 1;
  return takes_newest ? VECTOR_LAST(best->states) : any_of(concolic, best);
}

static struct state *most_promising(const struct lane *lane) {
  struct state *best = lane->states.at[0];
  VECTOR_EACH (state, lane->states)
    best = (*state)->promise > best->promise ? *state : best;
  return best;
}

static bool has_work(const struct concolic *concolic, enum work work) {
  const struct account *account = &concolic->accounts[work];
  return account->running || account->lane.states.count ||
         (work == WORK_FORKS && concolic->busy.count);
}

// An account with nothing to do saves nothing up.
static enum work choose_work(struct concolic *concolic) {
  struct account *accounts = concolic->accounts;
  enum work chosen = WORK_COUNT;
  for (enum work work = 0; work < WORK_COUNT; work++)
    if (has_work(concolic, work) &&
        (chosen == WORK_COUNT || accounts[work].spent < accounts[chosen].spent))
      chosen = work;
  for (enum work work = 0; work < WORK_COUNT; work++)
    accounts[work].spent = max_u64(accounts[work].spent, accounts[chosen].spent);
  return chosen;
}

static void charge_latest(struct concolic *concolic) {
  struct account *account = concolic->latest;
  uint64_t effort = counters_effort(concolic->searcher.context->counters);
  if (account) {
    account->spent += (effort - concolic->effort) / shares[account - concolic->accounts] + 1;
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
  enum work work = choose_work(concolic);
  struct account *account = concolic->latest = &concolic->accounts[work];
  if (account->running)
    return account->running;
  struct state *state = work == WORK_PROMISING                   ? most_promising(&account->lane)
                        : work == WORK_REST                      ? any_of(concolic, &account->lane)
                        : concolic->kind == SEARCH_RANDOM_BRANCH ? pick_on_path(concolic)
                                                                 : pick_near_goal(concolic);
  if (concolic->kind == SEARCH_GENERATIONAL && !state->has_run && !state->is_probe) {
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
  for (enum work work = 0; work < WORK_COUNT; work++)
    VECTOR_FREE(concolic->accounts[work].lane.states);
  map_free(&concolic->sites);
  VECTOR_FREE(concolic->busy);
  compass_free(&concolic->compass);
}

struct searcher *concolic_searcher_new(const struct search_context *context, unsigned kind) {
  struct concolic *concolic = xcalloc(1, sizeof *concolic);
  concolic->searcher = (struct searcher){.add = concolic_add,
                                         .remove = concolic_remove,
                                         .start_turn = concolic_start_turn,
                                         .update = concolic_update,
                                         .pick = concolic_pick,
                                         .finish = concolic_finish};
  concolic->kind = kind;
  compass_init(&concolic->compass, context);
  return &concolic->searcher;
}
