// Decides where branches are merged, and joins merging to the executor.
#include "exec/branch.h"
#include "exec/builtins/builtin.h"
#include "exec/tracing/waypoints.h"
#include "exec/turn.h"
#include "features/merge/merge.h"

enum {
  FIRST_WORK = 1 << 17, // the solver's, that merging may waste at first
  EFFORT_SHARE = 8,
  BLAMED_MERGES = 4,
  MOST_WAITING = 4096,
};

// A region follows every path through itself, and a merged state has harder queries. That pays in a
// run that may finish, but not in one whose searchers are still finding new code, or have far too
// many states to choose from.
static bool is_converging(struct exec *exec) {
  struct merger *merger = merger_of(exec);
  uint64_t forks = exec->counters->forks;
  if (merger->coverage_version != exec->coverage.version) {
    merger->coverage_version = exec->coverage.version;
    merger->forks_at_new_code = forks;
  }
  return exec->nesting || (exec->waiting < MOST_WAITING && forks >= merger->forks_at_new_code * 2);
}

// Inner merges are seldom the newest, so they escape the blame for queries that they made hard.
static bool is_affordable(const struct exec *exec) {
  const struct merger *merger = merger_of(exec);
  uint64_t other_effort = counters_effort(exec->counters) - merger->caused;
  return merger->caused < FIRST_WORK + merger->saved + other_effort / EFFORT_SHARE;
}

bool merge_is_due(struct exec *exec, struct backoff *backoff, enum policy policy) {
  return policy_is_awake(exec, policy) &&
         (policy == POLICY_INSISTED ||
          (backoff->balance > -FIRST_WORK && is_affordable(exec) && is_converging(exec))) &&
         backoff_is_due(backoff);
}

// Where the running branch's sides are to be merged, or JOIN_NONE.
static uint32_t wanted_join(struct exec *exec) {
  const struct function *function = exec->thread->frame->function;
  const struct instruction *at = exec->at;
  struct analysis *analysis = &exec->analysis;
  uint32_t branch = exec_index(exec, at);
  if (!feature_options(exec)->reduce.merge || function->in_runtime || !may_merge(exec) ||
      !merge_is_due(exec, &merger_of(exec)->backoffs[branch], feature_options(exec)->reduce.merge))
    return JOIN_NONE;
  bool has_dead_end = at->op != OP_SWITCH && (!join_of(analysis, function, at->result) ||
                                              !join_of(analysis, function, at->c));
  return has_dead_end ? JOIN_NONE : join_of(analysis, function, branch);
}

static bool select_if_short(struct exec *exec, struct value subject) {
  // A switch on a merged value only takes the paths apart again, as clang's does at a scope's end.
  if (term_node(exec->terms, subject.term)->op != TERM_ITE)
    merge_pay(exec);
  uint32_t join = wanted_join(exec);
  // A branch that does not fork never backs off, so one that the path has decided must cost little.
  if (join && term_is_constant(exec->terms,
                               solver_substitute(exec->solver, exec->state->path, subject.term)))
    join = JOIN_NONE;
  merger_of(exec)->join = join;
  return !(join && join != JOIN_RETURN && exec->at->op != OP_SWITCH && !subject.shadow &&
           diamond_select(exec, subject.term, join));
}

static void open_at_branch(struct exec *exec) {
  struct merger *merger = merger_of(exec);
  merger->has_region = merger->join && region_open(exec, REGION_BRANCH, merger->join);
}

static void run_if_forked(struct exec *exec, size_t first_fork) {
  if (!merger_of(exec)->has_region)
    return;
  if (exec->forks->count > first_fork)
    exec->request = merge_run_region;
  else
    region_close(exec);
}

void merge_run_region(struct exec *exec) {
  const struct instruction *start = merger_of(exec)->regions[exec->nesting - 1].start;
  backoff_note(&merger_of(exec)->backoffs[exec_index(exec, start)], region_run(exec, NULL));
}

static bool pause_at_join(struct exec *exec) {
  if (is_watched_by(exec, FEATURE_merge) && region_has_ended(exec))
    exec_pause(exec);
  return !exec->request;
}

// Which merges made a query hard is not known, so the newest few are blamed.
static void charge(struct exec *exec, term_t condition, uint64_t work) {
  (void)condition;
  const struct log_entry *merge = merged_of(exec, exec->state)->selectors;
  merger_of(exec)->caused += merge ? work : 0;
  for (unsigned i = 0; merge && i < BLAMED_MERGES; i++, merge = merge->earlier)
    merger_of(exec)->backoffs[merge->number].balance -= (int64_t)work / BLAMED_MERGES;
}

static void undo_if_needed(struct exec *exec, term_t *term, term_t condition) {
  if (merged_of(exec, exec->state)->selectors &&
      (condition == TERM_TRUE || may_hold(exec, condition, EFFORT_FULL)))
    *term = merge_undo(exec, *term);
}

static void keep_apart(struct exec *exec) {
  merged_of(exec, exec->state)->is_apart = exec->nesting;
}

static void note_reaching(struct exec *exec, struct fault *fault, term_t condition) {
  (void)condition;
  if (fault->ends_path && merge_has_untested(exec, exec->state))
    fault->reaching = path_share(fault->witness);
}

static void copy_part(struct exec *exec, struct state *copy, struct state *original,
                      enum copy_kind kind) {
  (void)original;
  struct merged *merged = merged_of(exec, copy);
  if (kind == COPY_SNAPSHOT)
    *merged = (struct merged){0};
  merged->is_apart &= kind == COPY_FORK;
  log_share(merged->selectors);
  log_share(merged->untested);
}

static void release_part(struct exec *exec, struct state *state) {
  log_release(exec->pool, merged_of(exec, state)->selectors);
  log_release(exec->pool, merged_of(exec, state)->untested);
}

static void mark_part(struct exec *exec, struct map *seen, const struct state *state) {
  log_mark(exec->terms, seen, merged_of(exec, state)->selectors);
  log_mark(exec->terms, seen, merged_of(exec, state)->untested);
}

static bool neither_is_apart(struct exec *exec, const struct state *a, const struct state *b) {
  return !merged_of(exec, a)->is_apart && !merged_of(exec, b)->is_apart;
}

static bool start(struct exec *exec) {
  const struct reduce_options *options = &feature_options(exec)->reduce;
  merger_of(exec)->backoffs = exec_instruction_array(exec, sizeof(struct backoff));
  return options->merge || options->summaries || options->obeys_merge_calls;
}

static const struct builtin builtins[] = {
    BUILTIN(open_merge),
    BUILTIN(close_merge),
    {0},
};

const struct feature merge_feature = {
    .name = "merge",
    .size = sizeof(struct merger),
    .start = start,
    .part = {sizeof(struct merged), copy_part, release_part, mark_part, .agree = neither_is_apart},
    .on = {.branch = select_if_short,
           .branching = open_at_branch,
           .branched = run_if_forked,
           .arrives = pause_at_join,
           .leaves = merge_claim_insurance,
           .solved = charge,
           .concretizes = undo_if_needed,
           .side_effect = keep_apart,
           .fault_found = note_reaching,
           .witnessed = merge_credit_untested},
    .builtins = builtins,
};
