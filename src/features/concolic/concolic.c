#include "features/concolic/concolic.h"

#include "exec/checks/fault.h"

enum {
  MOST_ROUTES = 1 << 22, // later ones may be taken twice
  FREE_FORKS = 1024,     // of one run
  FREE_FORKS_WHEN_FULL = 32,
  FULL_BYTES = 256 << 20,
  FREE_REPEATS = 8, // of one side, after those
  MOST_CHOICES = 24,
};

struct routes {
  struct map taken;   // by some state
  struct map repeats; // how often each side of a branch has been offered, on long paths
  uint64_t snapshots;
};

// A state's part.
struct route {
  uint64_t hash;
  uint32_t own_forks; // since it was forked itself
  uint32_t choices;   // that it has made by an index of several input bytes, without forking
};

static struct routes *routes_of(const struct exec *exec) {
  return feature_own(exec, FEATURE_concolic);
}

static struct route *route_of(const struct exec *exec, const struct state *state) {
  return state_part(exec, state, FEATURE_concolic);
}

static uint64_t route_after(const struct exec *exec, struct way_name way) {
  uint64_t label = (uint64_t)term_node(exec->terms, way.subject)->hash << 32 | way.label;
  return hash_u64(hash_u64(route_of(exec, exec->state)->hash + exec_index(exec, exec->at)) +
                  label) |
         1;
}

static bool route_claim(struct exec *exec, uint64_t route) {
  if (routes_of(exec)->taken.count >= MOST_ROUTES)
    return !map_find(&routes_of(exec)->taken, route | 1);
  return !(*map_slot(&routes_of(exec)->taken, route | 1))++;
}

static void take_way(struct exec *exec, struct state *state, struct way_name way, bool has_others) {
  route_of(exec, state)->hash = route_after(exec, way);
  if (has_others && feature_options(exec)->has_seeds)
    route_claim(exec, route_of(exec, state)->hash);
}

// Repeats 8, 12, 16, 24, 32 and so on.
static bool is_sampled(uint64_t repeat) {
  return repeat < FREE_REPEATS || repeat >> __builtin_ctzll(repeat) <= 3;
}

// A long input passes the same branches again and again, and each fork is a state to keep.
static bool is_affordable(struct exec *exec, const struct instruction *next) {
  uint32_t free = exec->pool->bytes < FULL_BYTES ? FREE_FORKS : FREE_FORKS_WHEN_FULL;
  if (!feature_options(exec)->is_concolic || route_of(exec, exec->state)->own_forks < free ||
      is_sampled(
          (*map_slot(&routes_of(exec)->repeats,
                     (uint64_t)exec->thread->frame->call_path << 32 | exec_index(exec, next)))++))
    return true;
  note_loss(exec, LOSS_REPEATED_BRANCH, "");
  return false;
}

static bool may_fork(struct exec *exec, struct way_name way, const struct instruction *next) {
  if (!feature_options(exec)->has_seeds ||
      !map_find(&routes_of(exec)->taken, route_after(exec, way)))
    return is_affordable(exec, next);
  // This state's forks no longer hold all its inputs, which a merge or pruning would assume.
  exec->narrowings++;
  TELL(exec, hidden_read);
  return false;
}

// A concolic run goes far, and look-ups by what earlier ones gave would soon be beyond any solver.
// Only a table of constants is read without a fork: always by one byte, and by more at first.
static bool keeps_index(struct exec *exec, term_t index, const struct object *object,
                        enum access_kind kind) {
  if (!feature_options(exec)->is_concolic || state_is(exec->state, STATE_NO_FORKS))
    return true;
  if (!object || !object->read_only || kind != ACCESS_READ)
    return false;
  if (solver_reads_one_byte(exec->solver, index))
    return true;
  uint32_t *choices = &route_of(exec, exec->state)->choices;
  *choices += *choices < MOST_CHOICES;
  return *choices < MOST_CHOICES;
}

bool concolic_is_new_ending(struct exec *exec, const struct state *state) {
  return !feature_options(exec)->has_seeds ||
         route_claim(exec, hash_u64(route_of(exec, state)->hash +
                                    exec_index(exec, state_thread(state)->next)));
}

// Until it is told which way it has taken, a fork has a route that no other has. So has a snapshot,
// whose forks are outside the search.
static void copy_part(struct exec *exec, struct state *copy, struct state *original,
                      enum copy_kind kind) {
  struct route *route = route_of(exec, copy);
  route->own_forks = 0;
  if (kind == COPY_SNAPSHOT)
    route->hash = hash_u64(~route->hash + ++routes_of(exec)->snapshots);
  if (kind != COPY_FORK)
    return;
  route->hash = hash_u64(route->hash + exec->counters->forks + 1);
  route_of(exec, original)->own_forks++;
}

// A state that took only one of the two routes cannot stand in for this one.
static void merge_part(struct exec *exec, struct state *kept, const struct state *other) {
  struct route *route = route_of(exec, kept);
  route->hash = hash_u64(hash_u64(~route->hash) + route_of(exec, other)->hash);
}

static void load_part(struct exec *exec, struct state *state, struct wire *wire) {
  (void)wire;
  route_of(exec, state)->hash = hash_u64(exec->counters->rebuilt);
}

static bool start(struct exec *exec) {
  return feature_options(exec)->is_concolic || feature_options(exec)->has_seeds;
}

static void free_own(struct exec *exec) {
  map_free(&routes_of(exec)->taken);
  map_free(&routes_of(exec)->repeats);
}

const struct feature concolic_feature = {
    .name = "concolic",
    .size = sizeof(struct routes),
    .start = start,
    .free = free_own,
    .part = {sizeof(struct route), copy_part, .agree = parts_always_agree, .merge = merge_part,
             .load = load_part},
    .on = {.may_fork = may_fork, .way_taken = take_way, .keeps_index = keeps_index},
};
