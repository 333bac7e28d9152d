// What keeps runs from seeds affordable: which forks are worth making, and trials.
//
// A path's route is a hash of its symbolic branches. Each seed starts a tree of its own, and a side
// whose route some state has already taken is left to that state.
#include "exec/ask.h"

enum {
  MOST_ROUTES = 1 << 22, // later ones may be taken twice
  FREE_FORKS = 1024,     // of one run
  FREE_FORKS_WHEN_FULL = 32,
  FULL_BYTES = 256 << 20,
  FREE_REPEATS = 8, // of one side, after those
};

static uint64_t route_after(const struct exec *exec, term_t condition, uint32_t side) {
  uint64_t label = (uint64_t)term_node(exec->terms, condition)->hash << 32 | side;
  return hash_u64(hash_u64(exec->state->route + exec_index(exec, exec->at)) + label) | 1;
}

static bool route_claim(struct exec *exec, uint64_t route) {
  if (exec->routes.count >= MOST_ROUTES)
    return !map_find(&exec->routes, route | 1);
  return !(*map_slot(&exec->routes, route | 1))++;
}

void route_take(struct exec *exec, term_t condition, uint32_t side, bool has_others) {
  exec->state->route = route_after(exec, condition, side);
  if (has_others && exec->options.has_seeds)
    route_claim(exec, exec->state->route);
}

// Repeats 8, 12, 16, 24, 32 and so on.
static bool is_sampled(uint64_t repeat) {
  return repeat < FREE_REPEATS || repeat >> __builtin_ctzll(repeat) <= 3;
}

// A long input passes the same branches again and again, and each fork is a state to keep.
static bool is_affordable(struct exec *exec, const struct instruction *next) {
  uint32_t free = exec->pool->bytes < FULL_BYTES ? FREE_FORKS : FREE_FORKS_WHEN_FULL;
  if (!exec->options.is_concolic || exec->state->own_forks < free ||
      is_sampled((*map_slot(&exec->repeats, (uint64_t)exec->thread->frame->call_path << 32 |
                                                exec_index(exec, next)))++))
    return true;
  note_loss(exec, LOSS_REPEATED_BRANCH, "");
  return false;
}

uint64_t route_offer(struct exec *exec, term_t condition, uint32_t side,
                     const struct instruction *next) {
  uint64_t route = route_after(exec, condition, side);
  bool is_taken = exec->options.has_seeds && map_find(&exec->routes, route);
  if (is_taken || !is_affordable(exec, next))
    return 0;
  if (exec->options.has_seeds)
    route_claim(exec, route);
  return route;
}

// Up to the first branch of the user's code, the model can still be moved to meet assumptions.
uint64_t trial_follow(struct exec *exec, term_t term) {
  struct path **path = &exec->state->path;
  uint64_t value = path_evaluate(exec->solver, *path, term);
  if (exec->thread->frame->function->in_runtime)
    ask_constrain(exec, path, term_with(exec->terms, TERM_EQ, term, value));
  else
    path_freeze(exec->solver, path);
  return value;
}

struct state *exec_start_trial(struct exec *exec, const struct state *state) {
  struct state *trial = exec_copy(exec, state);
  trial->is_trial = true;
  trail_release(exec->pool, trial->trail);
  trial->trail = NULL;
  if (state->depth)
    path_freeze(exec->solver, &trial->path);
  return trial;
}

bool exec_is_new_ending(struct exec *exec, const struct state *state) {
  return !exec->options.has_seeds ||
         route_claim(exec, hash_u64(state->route + exec_index(exec, state_thread(state)->next)));
}
