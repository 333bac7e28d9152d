#include "exec/branch.h"

#include "exec/ask.h"
#include "exec/checks/fault.h"
#include "exec/checks/use.h"
#include "exec/copy.h"

void fork_tree_place(struct exec *exec, struct state *fork, const struct instruction *at) {
  if (LIKELY(!fork_tree_may_grow(&exec->fork_tree, exec->state->leaf))) {
    fork->leaf = exec->state->leaf;
    return;
  }
  exec->state->leaf =
      fork_tree_grow(&exec->fork_tree, exec->state->leaf, user_location_at(exec, at));
  fork->leaf = exec->state->leaf + 1;
}

static struct state *spawn(struct exec *exec, struct path *path, struct instruction *next) {
  exec->state->coverage.idle_forks++;
  exec->state->depth++;
  current_call_path(exec); // which searchers read
  struct state *fork = state_copy(exec, exec->state, path, COPY_FORK);
  state_thread(fork)->next = next;
  fork->site = exec_index(exec, exec->at);
  if (!exec->nesting) // else the feature places those that are left at the end
    fork_tree_place(exec, fork, exec->at);
  profile_costs(&exec->profile)->forks++;
  profile_costs(&exec->profile)->union_size += 2;
  VECTOR_PUSH(*exec->forks, fork);
  exec->counters->forks++;
  exec->budget -= exec->options.fork_cost;
  return fork;
}

void fork_adopt(struct exec *exec, struct state *fork) {
  TELL(exec, way_taken, fork, (struct way_name){TERM_FALSE, (uint32_t)++exec->counters->forks},
       false);
  fork->depth++;
  if (!exec->nesting)
    fork_tree_place(exec, fork, exec->at);
  profile_costs(&exec->profile)->forks++;
  VECTOR_PUSH(*exec->forks, fork);
}

static void charge(struct exec *exec, term_t condition) {
  uint64_t work = exec->counters->work - exec->work_told;
  exec->work_told += work;
  if (work)
    TELL(exec, solved, condition, work);
}

static enum effort effort_if_deferring(const struct exec *exec, enum effort effort) {
  return exec->options.defers_forks && !state_is(exec->state, STATE_NO_FORKS) ? effort
                                                                              : EFFORT_FULL;
}

static enum effort branch_effort(const struct exec *exec) {
  return effort_if_deferring(exec, exec->options.runs_ahead ? EFFORT_GLANCE : EFFORT_QUICK);
}

enum effort check_effort(const struct exec *exec) {
  return effort_if_deferring(exec, exec->hurries ? EFFORT_QUICK : EFFORT_MODEST);
}

// A query that is cut short because the run is stopping is left for when it is resumed.
static bool is_last_try(const struct exec *exec, enum effort effort) {
  return effort == EFFORT_FULL && !atomic_load(exec->options.stop);
}

struct state *defer(struct exec *exec, struct path *path, term_t condition, enum effort tried) {
  if (is_last_try(exec, tried)) {
    note_loss(exec, LOSS_SOLVER_TIMEOUT, "");
    path_release(exec->solver, path);
    return NULL;
  }
  struct state *fork = spawn(exec, path, exec->at);
  exec->deferrals++;
  fork->pending = condition;
  fork->effort = tried < EFFORT_MODEST ? EFFORT_MODEST : tried + (tried < EFFORT_FULL);
  return fork;
}

// A way that the running state does not go.
struct side {
  enum answer answer;
  enum effort effort;
  struct path *path; // its own if it is feasible; if unknown, the one to extend with `condition`
  term_t condition;
  struct instruction *next;
  bool is_negated; // it is feasible, and has the opposite of `condition`
};

// Takes the side's path over.
static void fork_side(struct exec *exec, const struct side *side, struct way_name name) {
  if (side->answer == ANSWER_INFEASIBLE)
    return;
  bool is_wanted = ALL_AGREE(exec, may_fork, name, side->next);
  bool is_lost = side->answer == ANSWER_FEASIBLE && state_is(exec->state, STATE_NO_FORKS);
  if (is_lost)
    note_loss(exec, LOSS_CONCRETIZED, "forking was switched off");
  if (is_lost || !is_wanted) {
    path_release(exec->solver, side->path);
    return;
  }
  struct state *fork = side->answer == ANSWER_UNKNOWN
                           ? defer(exec, side->path, side->condition, side->effort)
                           : spawn(exec, side->path, side->next);
  if (fork) {
    state_thread(fork)->next = side->next;
    TELL(exec, way_taken, fork, name, true);
    if (!fork->pending)
      lineage_add(exec, fork, side->is_negated ? STEP_FAILS : STEP_HOLDS, side->condition);
  }
}

// Up to the first branch of the user's code, the model can still be moved to meet assumptions.
static uint64_t trial_follow(struct exec *exec, term_t term) {
  struct path **path = &exec->state->path;
  uint64_t value = path_evaluate(exec->solver, *path, term);
  if (exec->thread->frame->function->in_runtime)
    ask_constrain(exec, path, term_with(exec->terms, TERM_EQ, term, value));
  else
    path_freeze(exec->solver, path);
  return value;
}

// `sides` is where to go on if the condition is false, and if it is true.
static bool follow_model(struct exec *exec, term_t condition, enum effort effort,
                         struct instruction *const sides[2]) {
  if (condition == TERM_TRUE || condition == TERM_FALSE)
    return condition == TERM_TRUE;
  if (UNLIKELY(state_is(exec->state, STATE_TRIAL)))
    return trial_follow(exec, condition);
  struct branch branch = ask_branch(exec, condition, effort);
  charge(exec, condition);
  bool is_pending = branch.other == ANSWER_UNKNOWN;
  term_t other = branch.taken && is_pending ? term_not(exec->terms, condition) : condition;
  fork_side(exec,
            &(struct side){branch.other, effort, branch.other_path, other, sides[!branch.taken],
                           branch.taken && !is_pending},
            (struct way_name){condition, !branch.taken});
  if (branch.other != ANSWER_INFEASIBLE)
    lineage_add(exec, exec->state, branch.taken ? STEP_HOLDS : STEP_FAILS, condition);
  TELL(exec, way_taken, exec->state, (struct way_name){condition, branch.taken},
       branch.other != ANSWER_INFEASIBLE);
  return branch.taken;
}

bool decide(struct exec *exec, term_t condition) {
  return follow_model(exec, condition,
                      exec->options.runs_ahead ? branch_effort(exec) : check_effort(exec),
                      (struct instruction *[]){exec->at, exec->at});
}

uint64_t split(struct exec *exec, term_t term) {
  uint64_t value = path_evaluate(exec->solver, exec->state->path, term);
  decide(exec, term_with(exec->terms, TERM_EQ, term, value));
  return value;
}

struct state *fork_without(struct exec *exec, struct path *path, term_t condition) {
  struct state *fork = spawn(exec, path, exec->at);
  lineage_add(exec, fork, STEP_FAILS, condition);
  return fork;
}

uint32_t choose_freely(struct exec *exec, uint32_t count) {
  struct state *state = exec->state;
  bool is_told = state->past.script && state->past.script->kind == STEP_CHOICE;
  TELL(exec, side_effect);
  for (uint32_t way = 1; way < count && !is_told && !state_is(state, STATE_TRIAL); way++) {
    struct state *fork = spawn(exec, path_share(state->path), exec->at);
    fork->past.script = lineage_new(exec, fork->past.script, STEP_CHOICE, way);
  }
  uint32_t way = lineage_take(exec, STEP_CHOICE, 0);
  return way < count ? way : 0;
}

// The state ends if the condition cannot hold, or if the solver gives up at full effort.
static enum answer gain(struct exec *exec, term_t condition, enum effort effort) {
  struct state *state = exec->state;
  if (path_evaluate(exec->solver, state->path, condition)) {
    ask_constrain(exec, &state->path, condition);
    lineage_add(exec, state, STEP_HOLDS, condition);
    return ANSWER_FEASIBLE;
  }
  struct path *extended;
  enum answer answer = ask_extend(exec, state->path, condition, effort, &extended);
  charge(exec, condition);
  if (answer == ANSWER_FEASIBLE) {
    path_release(exec->solver, state->path);
    state->path = extended;
    lineage_add(exec, state, STEP_HOLDS, condition);
  } else if (answer == ANSWER_INFEASIBLE || is_last_try(exec, effort)) {
    if (answer == ANSWER_UNKNOWN)
      note_loss(exec, LOSS_SOLVER_TIMEOUT, "");
    exec_end(exec, ENDING_DROPPED);
  }
  return answer;
}

bool assume(struct exec *exec, term_t condition) {
  exec->narrowings++;
  exec->state->pending = condition;
  exec->state->effort = EFFORT_FULL;
  bool goes_on = solve_pending(exec);
  if (condition != TERM_TRUE && !exec->state->ending)
    TELL(exec, cut);
  return goes_on;
}

bool solve_pending(struct exec *exec) {
  struct state *state = exec->state;
  enum answer answer = gain(exec, state->pending, state->effort);
  if (answer == ANSWER_FEASIBLE)
    state->pending = TERM_NONE;
  else if (!state->ending)
    state->effort += state->effort < EFFORT_FULL;
  return answer == ANSWER_FEASIBLE;
}

struct path *find_witness(struct exec *exec, term_t condition) {
  struct path *witness = NULL;
  enum effort effort = check_effort(exec);
  if (ask_extend(exec, exec->state->path, condition, effort, &witness) == ANSWER_UNKNOWN) {
    struct state *probe = defer(exec, path_share(exec->state->path), condition, effort);
    if (probe)
      state_set(probe, STATE_PROBE, true);
  }
  return witness;
}

bool may_hold(struct exec *exec, term_t condition, enum effort effort) {
  return ask_extend(exec, exec->state->path, condition, effort, NULL) != ANSWER_INFEASIBLE;
}

bool branch_on(struct exec *exec, struct value condition) {
  struct instruction *code = exec->program->code.at;
  struct instruction *const sides[] = {code + exec->at->c, code + exec->at->result};
  condition = use_value(exec, condition, "decides this branch");
  exec->thread->next = sides[value_is_term(condition)
                                 ? follow_model(exec, condition.term, branch_effort(exec), sides)
                                 : condition.bits];
  return true;
}

uint32_t switch_case_of(const struct program *program, const struct instruction *instruction,
                        uint64_t value) {
  for (uint32_t low = 0, high = instruction->result; low < high;) {
    uint32_t middle = (low + high) / 2;
    uint64_t found = program->cases.at[instruction->b + middle].value;
    if (found == value)
      return middle;
    if (found < value)
      low = middle + 1;
    else
      high = middle;
  }
  return instruction->result;
}

struct way {
  uint32_t target;
  term_t condition;
};
typedef VECTOR(struct way) way_vector;

// One way for each target that the bounds allow, the default last.
static way_vector switch_ways(struct exec *exec, term_t value, struct bounds bounds) {
  struct terms *terms = exec->terms;
  const struct switch_case *cases = exec->program->cases.at;
  way_vector ways = {0};
  struct map way_by_target = {0};
  term_t any = TERM_FALSE;
  for (uint32_t i = exec->at->b, end = i + exec->at->result; i < end; i++) {
    struct switch_case first = cases[i];
    while (i + 1 < end && cases[i + 1].target == first.target &&
           cases[i + 1].value == cases[i].value + 1)
      i++;
    if (first.target == exec->at->c || cases[i].value < bounds.low || first.value > bounds.high)
      continue;
    term_t matches = term_within(terms, value, first.value, cases[i].value);
    uint64_t *number = map_slot(&way_by_target, first.target);
    if (*number && *number <= ways.count) {
      ways.at[*number - 1].condition = term_or(terms, ways.at[*number - 1].condition, matches);
    } else {
      VECTOR_PUSH(ways, (struct way){first.target, matches});
      *number = ways.count;
    }
    any = term_or(terms, any, matches);
  }
  VECTOR_PUSH(ways, (struct way){exec->at->c, term_not(terms, any)});
  map_free(&way_by_target);
  return ways;
}

// All the ways are forked at once, so that a searcher sees where each of them leads.
static void fork_ways(struct exec *exec, const way_vector *ways, term_t subject, uint32_t taken) {
  term_t own = TERM_TRUE;
  bool alone = true;
  VECTOR_EACH (way, *ways) {
    if (way->target == taken) {
      own = way->condition;
      continue;
    }
    struct path *path = NULL;
    enum effort effort = branch_effort(exec);
    enum answer answer = ask_extend(exec, exec->state->path, way->condition, effort, &path);
    charge(exec, way->condition);
    alone &= answer == ANSWER_INFEASIBLE;
    path = answer == ANSWER_UNKNOWN ? path_share(exec->state->path) : path;
    fork_side(exec,
              &(struct side){answer, effort, path, way->condition,
                             exec->program->code.at + way->target, false},
              (struct way_name){subject, way->target});
  }
  TELL(exec, way_taken, exec->state, (struct way_name){subject, taken}, !alone);
  if (alone)
    return;
  ask_constrain(exec, &exec->state->path, own);
  lineage_add(exec, exec->state, STEP_HOLDS, own);
}

bool switch_on(struct exec *exec, struct value value) {
  value = use_value(exec, value, "decides this switch");
  if (UNLIKELY(state_is(exec->state, STATE_TRIAL)) && value_is_term(value))
    value = value_word(trial_follow(exec, value.term));
  bool symbolic = value_is_term(value);
  uint32_t taken = switch_target(
      exec->program, exec->at,
      symbolic ? path_evaluate(exec->solver, exec->state->path, value.term) : value.bits);
  struct bounds bounds =
      symbolic ? solver_bounds(exec->solver, exec->state->path, value.term) : (struct bounds){0};
  if (bounds.low != bounds.high) {
    way_vector ways = switch_ways(exec, value.term, bounds);
    fork_ways(exec, &ways, value.term, taken);
    VECTOR_FREE(ways);
  }
  exec->thread->next = exec->program->code.at + taken;
  return true;
}
