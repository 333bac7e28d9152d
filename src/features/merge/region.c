// Runs a region depth first, within one turn, and merges the states that reach its end.
//
// A region has a budget. A state that has not arrived when that is spent, or that cannot be merged,
// goes on as the fork that it would have been anyway.
#include "exec/ask.h"
#include "exec/branch.h"
#include "exec/tracing/waypoints.h"
#include "exec/turn.h"
#include "features/merge/merge.h"
#include "solver/two_paths.h"

// In counted effort. A fork takes about 1,500.
static const uint64_t allowances[] = {[POLICY_IF_IT_PAYS] = 1 << 17, [POLICY_INSISTED] = 1 << 23};
static const uint64_t asked_allowance = 1 << 28;

enum { MOST_CANDIDATES = 16, SLICE_INSTRUCTIONS = 2000 };

static struct region *innermost(const struct exec *exec) {
  return &merger_of(exec)->regions[exec->nesting - 1];
}

static uint64_t allowance_for(const struct exec *exec, unsigned kind) {
  const struct reduce_options *options = &feature_options(exec)->reduce;
  return kind == REGION_ASKED
             ? asked_allowance
             : allowances[kind == REGION_BRANCH ? options->merge : options->summaries];
}

bool region_open(struct exec *exec, unsigned kind, uint32_t join) {
  struct region *regions = merger_of(exec)->regions;
  const struct frame *frame = exec->thread->frame;
  if (exec->nesting == MOST_REGIONS || (join == JOIN_RETURN && !frame->call))
    return false;
  struct region region = {.kind = kind,
                          .start = exec->at,
                          .join = join == JOIN_RETURN ? frame->call + 1
                                  : join              ? exec->program->code.at + join
                                                      : NULL,
                          .below = join == JOIN_RETURN ? frame->caller->caller : frame->caller,
                          .lineage = exec->state->lineage,
                          .first_fork = exec->forks->count,
                          .deadline = counters_effort(exec->counters) + allowance_for(exec, kind),
                          .narrowings = exec->narrowings,
                          .forks = exec->state->depth};
  if (exec->nesting && kind != REGION_ASKED) {
    const struct region *outer = innermost(exec);
    if (outer->join == region.join && outer->below == region.below && kind != REGION_RECORDING)
      return false;
    region.deadline = min_u64(region.deadline, outer->deadline);
  }
  region.path = path_share(exec->state->path);
  regions[exec->nesting++] = region;
  if (region.join)
    watch_add(exec, region.join, FEATURE_merge);
  return true;
}

void region_close(struct exec *exec) {
  struct region *regions = merger_of(exec)->regions;
  struct region *region = &regions[--exec->nesting];
  path_release(exec->solver, region->path);
  bool is_shared = false;
  for (unsigned i = 0; i < exec->nesting; i++)
    is_shared |= regions[i].join == region->join;
  if (region->join && !is_shared)
    watch_remove(exec, region->join, FEATURE_merge);
  if (exec->nesting || region->kind == REGION_RECORDING)
    return;
  merged_of(exec, exec->state)->is_apart = false;
  for (size_t i = region->first_fork; i < exec->forks->count; i++) {
    merged_of(exec, exec->forks->at[i])->is_apart = false;
    fork_tree_place(exec, exec->forks->at[i], region->start);
  }
}

// The frame below is shared until the region's own frame returns, so its address names that frame.
bool region_has_ended(const struct exec *exec) {
  const struct region *region = innermost(exec);
  return exec->at == region->join && exec->thread->frame->caller == region->below;
}

bool builtin_open_merge(struct exec *exec) {
  if (feature_options(exec)->reduce.obeys_merge_calls && may_merge(exec) &&
      region_open(exec, REGION_ASKED, JOIN_NONE))
    exec->request = merge_run_region;
  return true;
}

bool builtin_close_merge(struct exec *exec) {
  for (unsigned i = 0; i < exec->nesting; i++)
    if (merger_of(exec)->regions[i].kind == REGION_ASKED)
      exec->request = exec_pause;
  return !exec->request;
}

struct member {
  struct state *state;
  bool has_merged;
};

// Arrivals come in the order of the tree of forks. A bunch is those of one subtree, merged as far
// as they can be, so that conditions cancel as they are joined.
struct gathering {
  struct exec *exec;
  const struct region *region;
  VECTOR(struct member) members;
  VECTOR(struct bunch {
    size_t first;
    uint32_t parting; // how many steps it shares with the bunch before
  }) bunches;
  struct lineage *last; // of the newest arrival
  state_vector others;  // that have not arrived
  bool has_merged;
};

static bool absorb(struct gathering *gathering, size_t first, size_t end, struct state *state) {
  for (size_t back = 1; back <= min_u64(end - first, MOST_CANDIDATES); back++) {
    struct member *member = &gathering->members.at[end - back];
    if (merge_states(gathering->exec, gathering->region, member->state, state)) {
      member->has_merged = gathering->has_merged = true;
      state->ending = ENDING_DROPPED;
      exec_release(gathering->exec, state);
      return true;
    }
  }
  return false;
}

static void join_last_bunches(struct gathering *gathering) {
  size_t middle = VECTOR_POP(gathering->bunches).first, kept = middle;
  for (size_t i = middle; i < gathering->members.count; i++)
    if (!absorb(gathering, VECTOR_LAST(gathering->bunches).first, middle,
                gathering->members.at[i].state))
      gathering->members.at[kept++] = gathering->members.at[i];
  gathering->members.count = kept;
}

static void join_bunches(struct gathering *gathering, uint32_t parting) {
  struct exec *exec = gathering->exec;
  if (gathering->bunches.count < 2)
    return;
  pager_close_all(&exec->pager);
  if (exec->profile.is_on)
    profile_enter(exec, exec_index(exec, gathering->region->start));
  while (gathering->bunches.count > 1 && VECTOR_LAST(gathering->bunches).parting >= parting)
    join_last_bunches(gathering);
}

static void add_arrival(struct gathering *gathering, struct state *state) {
  struct exec *exec = gathering->exec;
  const struct lineage *common = lineage_common(gathering->last, state->lineage);
  uint32_t parting = common ? common->length : 0;
  lineage_release(exec, gathering->last);
  tree_retain(gathering->last = state->lineage);
  join_bunches(gathering, parting);
  VECTOR_PUSH(gathering->bunches, (struct bunch){gathering->members.count, parting});
  VECTOR_PUSH(gathering->members, (struct member){state, false});
}

static bool has_time(const struct gathering *gathering) {
  const struct exec *exec = gathering->exec;
  return counters_effort(exec->counters) < gathering->region->deadline &&
         !atomic_load_explicit(exec->options.stop, memory_order_relaxed);
}

static bool runs_to_end(struct gathering *gathering, struct state *state) {
  struct exec *exec = gathering->exec;
  if (state->ending || !has_time(gathering) || (state->pending && state->effort > EFFORT_MODEST) ||
      !exec_enter(exec, state))
    return false;
  do
    exec_advance(exec, SLICE_INSTRUCTIONS);
  while (!state->ending && !state->pending && !exec->request && has_time(gathering));
  exec_leave(exec);
  bool arrived = exec->request == exec_pause && !state->ending;
  exec->request = NULL;
  exec->at = exec->thread->next;
  return arrived && (!gathering->region->join || region_has_ended(exec));
}

// A merged state's path is the region's first, with what it has gained since. A state that stands
// for all the inputs that entered has gained nothing.
static void settle(struct gathering *gathering, struct state *state, bool is_whole) {
  struct exec *exec = gathering->exec;
  const struct region *region = gathering->region;
  struct path *path = path_share(region->path);
  path_adopt_model(exec->solver, &path, state->path);
  if (is_whole)
    lineage_return(exec, state, region->lineage);
  ask_constrain(exec, &path, lineage_since(exec, state->lineage, region->lineage));
  path_release(exec->solver, state->path);
  state->path = path;
  state->depth = region->forks + !is_whole;
}

// The state that entered is not among the forks.
static void hand_back(struct gathering *gathering, struct state *first, state_vector *arrived) {
  struct exec *exec = gathering->exec;
  bool is_whole = gathering->members.count == 1 && !gathering->others.count &&
                  exec->narrowings == gathering->region->narrowings;
  while (gathering->others.count)
    if (VECTOR_POP(gathering->others) != first)
      VECTOR_PUSH(*exec->forks, gathering->others.at[gathering->others.count]);
  while (gathering->members.count) {
    struct member member = VECTOR_POP(gathering->members);
    if (member.has_merged)
      settle(gathering, member.state, is_whole);
    state_thread(member.state)->next += !gathering->region->join;
    if (arrived)
      VECTOR_PUSH(*arrived, member.state);
    if (member.state != first)
      VECTOR_PUSH(*exec->forks, member.state);
  }
}

bool region_run(struct exec *exec, state_vector *arrived) {
  struct gathering gathering = {.exec = exec, .region = innermost(exec)};
  struct state *first = exec->state;
  exec_leave(exec);
  for (struct state *state = first;; state = VECTOR_POP(*exec->forks)) {
    if (runs_to_end(&gathering, state))
      add_arrival(&gathering, state);
    else if (!state_is(state, STATE_HAS_RUN) && !state_is(state, STATE_PROBE) &&
             state->ending == ENDING_DROPPED)
      exec_release(exec, state); // it was infeasible, or the loss has been noted
    else
      VECTOR_PUSH(gathering.others, state);
    if (exec->forks->count == gathering.region->first_fork)
      break;
  }
  exec_switch(exec, first);
  join_bunches(&gathering, 0);
  hand_back(&gathering, first, arrived);
  region_close(exec);
  exec_resume(exec, first);
  lineage_release(exec, gathering.last);
  VECTOR_FREE(gathering.members);
  VECTOR_FREE(gathering.bunches);
  VECTOR_FREE(gathering.others);
  return gathering.has_merged;
}
