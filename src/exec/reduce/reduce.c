// Decides which of this folder's techniques gets a branch, a call or an arrival.
#include "exec/executor.h"

enum { MOST_FAILURES = 12, FEW_FORKS = 24, MOST_WAITING = 4096 };

static bool has_branch(const struct program *program, const struct function *function) {
  for (uint32_t i = function->entry; i < function->end; i++)
    if (flow_is_choice(&program->code.at[i]) || program->code.at[i].op == OP_CALL)
      return true;
  return false;
}

static bool is_lazy(const struct exec *exec, uint32_t function) {
  VECTOR_EACH (lazy, exec->options.reduce.lazy_functions)
    if (*lazy == function)
      return true;
  return false;
}

static bool is_direct_call(const struct program *program, const struct instruction *at) {
  return at->op == OP_CALL && !(at->flags & FLAG_INDIRECT) && program->functions.at[at->a].entry &&
         program->functions.at[at->a].parameters == at->c &&
         program->functions.at[at->a].results == at->extra;
}

static void watch_calls(struct exec *exec, const struct function *function) {
  struct program *program = exec->program;
  for (uint32_t i = function->entry; i < function->end; i++) {
    struct instruction *at = &program->code.at[i];
    if (is_direct_call(program, at) &&
        (is_lazy(exec, at->a) ||
         (exec->options.reduce.summaries && !program->functions.at[at->a].in_runtime &&
          has_branch(program, &program->functions.at[at->a])))) {
      at->flags |= FLAG_WATCHED;
      coverage_renew_handler(exec, at);
    }
  }
}

void reducer_start(struct exec *exec) {
  struct reducer *reducer = &exec->reducer;
  const struct reduce_options *options = &exec->options.reduce;
  reducer->analysis.program = exec->program;
  reducer->merge_records = xcalloc(exec->program->code.count, sizeof(struct record));
  reducer->prune_records = xcalloc(exec->program->code.count, sizeof(struct record));
  VECTOR_EACH (function, exec->program->functions)
    if (!function->in_runtime && (options->summaries || options->lazy_functions.count))
      watch_calls(exec, function);
}

void reducer_free(struct exec *exec) {
  struct reducer *reducer = &exec->reducer;
  exec_shrink(exec);
  analysis_free(&reducer->analysis);
  free(reducer->merge_records);
  free(reducer->prune_records);
  VECTOR_FREE(reducer->terms);
  map_free(&reducer->realisations);
}

void exec_shrink(struct exec *exec) {
  prune_forget(exec);
  summaries_free(exec);
}

// Spans, laps and lazy records all start with a count of references.
void reduced_share(struct reduced *copy) {
  event_share(copy->selectors);
  event_share(copy->untested);
  tree_retain(copy->span);
  tree_retain(copy->laps);
  tree_retain(copy->lazy);
  copy->turns = 0;
}

void reduced_release(struct exec *exec, struct state *state) {
  struct reduced *reduced = &state->reduced;
  events_release(exec->pool, reduced->selectors);
  events_release(exec->pool, reduced->untested);
  if (reduced->span)
    prune_leave(exec, state);
  laps_release(exec, reduced->laps);
  lazy_release(exec, reduced->lazy);
}

void exec_mark(struct exec *exec, struct map *seen, const struct state *state) {
  state_mark(exec->terms, exec->solver, seen, state);
  lineage_mark(exec, seen, state->lineage);
  lineage_mark(exec, seen, state->script);
  events_mark(exec->terms, seen, state->reduced.selectors);
  events_mark(exec->terms, seen, state->reduced.untested);
  prune_mark(exec, seen, state->reduced.span);
  lazy_mark(exec, seen, state->reduced.lazy);
  if (state->threads)
    threads_mark(exec, seen, state->threads);
}

void exec_mark_own(struct exec *exec, struct map *seen) {
  summaries_free(exec);
  prune_mark_kept(exec, seen);
  thread_search_mark(exec, seen);
  subobjects_mark(exec->terms, &exec->subobjects);
  term_notes_free(&exec->lineages.saved);
  term_notes_free(&exec->lineages.digests);
  if (exec->lineages.at_first_input)
    exec_mark(exec, seen, exec->lineages.at_first_input);
}

void record_note(struct record *record, bool has_paid) {
  record->failures = has_paid ? 0 : (uint8_t)min_u64(record->failures + 1U, MOST_FAILURES);
  record->rest = (uint16_t)((1U << record->failures) / 4);
}

bool reduce_is_awake(const struct exec *exec, enum policy policy) {
  return policy == POLICY_INSISTED ||
         (policy == POLICY_IF_IT_PAYS && exec->counters->forks >= FEW_FORKS);
}

// A region follows every path through itself, and a merged state has harder queries. That pays in a
// run that may finish, but not in one whose searchers are still finding new code, or have far too
// many states to choose from.
bool reduce_is_converging(struct exec *exec) {
  struct reducer *reducer = &exec->reducer;
  uint64_t forks = exec->counters->forks;
  if (reducer->coverage_version != exec->coverage.version) {
    reducer->coverage_version = exec->coverage.version;
    reducer->forks_at_new_code = forks;
  }
  return reducer->depth ||
         (reducer->waiting < MOST_WAITING && forks >= reducer->forks_at_new_code * 2);
}

void exec_note_waiting(struct exec *exec, size_t states) { exec->reducer.waiting = states; }

bool reduce_may_merge(const struct exec *exec) {
  const struct state *state = exec->state;
  return !state->is_trial && !state->is_probe && !state->forking_off && !state->given &&
         !state->reduced.lazy && !state->reduced.is_apart && !state->threads;
}

static bool choose(struct exec *exec, struct value subject) {
  return exec->at->op == OP_SWITCH ? switch_on(exec, subject) : branch_on(exec, subject);
}

// Where the running branch's sides are to be merged, or JOIN_NONE.
static uint32_t wanted_join(struct exec *exec) {
  const struct function *function = exec->thread->frame->function;
  const struct instruction *at = exec->at;
  struct analysis *analysis = &exec->reducer.analysis;
  uint32_t branch = exec_index(exec, at);
  if (!exec->options.reduce.merge || function->in_runtime || !reduce_may_merge(exec) ||
      !merge_is_due(exec, &exec->reducer.merge_records[branch], exec->options.reduce.merge))
    return JOIN_NONE;
  bool has_dead_end = at->op != OP_SWITCH && (!join_of(analysis, function, at->result) ||
                                              !join_of(analysis, function, at->c));
  return has_dead_end ? JOIN_NONE : join_of(analysis, function, branch);
}

static bool is_pruning(const struct exec *exec) {
  return reduce_is_awake(exec, exec->options.reduce.prune) && !exec->reducer.depth &&
         !exec->keeper && !exec->state->script && reduce_may_merge(exec);
}

bool reduce_choice(struct exec *exec, struct value subject) {
  struct state *state = exec->state;
  uint32_t join = wanted_join(exec);
  if (join && join != JOIN_RETURN && exec->at->op != OP_SWITCH && !subject.shadow &&
      diamond_select(exec, subject.term, join))
    return true;
  uint64_t key = 0;
  if (is_pruning(exec) && !prune_check(exec, &key))
    return false;
  struct path *before = key ? path_share(state->path) : NULL;
  size_t first_fork = exec->forks->count;
  bool has_region = join && region_open(exec, REGION_BRANCH, join);
  choose(exec, subject);
  bool has_forked = exec->forks->count > first_fork;
  if (has_forked && key)
    prune_remember(exec, key, before, first_fork);
  path_release(exec->solver, before);
  if (has_forked && exec->options.reduce.loop_bound && !exec->thread->frame->function->in_runtime)
    laps_count(exec, first_fork);
  if (state->reduced.is_cut)
    lose(exec, LOSS_LOOP_BOUND, "");
  if (has_region && has_forked)
    exec->request = REQUEST_REGION;
  else if (has_region)
    region_close(exec);
  return !state->ending;
}

bool reduce_call(struct exec *exec) {
  if (is_lazy(exec, exec->at->a) && !exec->state->threads)
    return lazy_call(exec);
  const bool *reaches_change = exec->lineages.reaches_change; // a summary does not enter the callee
  exec->state->has_run_change |=
      reaches_change && reaches_change[exec->program->functions.at[exec->at->a].entry];
  return exec->options.reduce.summaries && reduce_may_merge(exec) ? summary_call(exec) : call(exec);
}

void reduce_region(struct exec *exec) {
  struct instruction *start = exec->reducer.regions[exec->reducer.depth - 1].start;
  uint64_t forks = exec->counters->forks, discoveries = exec->coverage.discoveries.count;
  bool has_merged = region_run(exec, NULL);
  record_note(&exec->reducer.merge_records[exec_index(exec, start)], has_merged);
  if (start->op == OP_CALL)
    summary_note_call(exec, start, has_merged && discoveries == exec->coverage.discoveries.count,
                      exec->counters->forks > forks);
}

bool reduce_builtin(struct exec *exec) {
  switch (exec->at->a) {
  case BUILTIN_COPY:
  case BUILTIN_COPY_APART:
  case BUILTIN_CHECK_APART:
  case BUILTIN_CHECK:
  case BUILTIN_FILL:
  case BUILTIN_CHECK_SET:
  case BUILTIN_READABLE:
  case BUILTIN_SKIP:
  case BUILTIN_IS_SYMBOLIC:
  case BUILTIN_SPLIT: return true;
  case BUILTIN_PROMISE:
  case BUILTIN_RESUME:
  case BUILTIN_NOTE_DEPTH:
  case BUILTIN_LIMIT_STEPS:
  case BUILTIN_WATCH_OBJECTS:
  case BUILTIN_DEFINE_FIXED_OBJECT: reduce_note_loss(exec); break;
  case BUILTIN_SETJMP:
  case BUILTIN_LONGJMP:
  case BUILTIN_SET_FORKING:
  case BUILTIN_AWAIT_SIGNAL: exec->state->reduced.is_apart = exec->reducer.depth; break;
  default: break;
  }
  return !exec->reducer.recording || exec_end(exec, ENDING_DROPPED);
}

void reduce_note_loss(struct exec *exec) {
  exec->state->reduced.is_apart = exec->reducer.depth;
  exec->reducer.narrowings++;
  prune_spoil(exec);
}

bool reduce_arrival(struct exec *exec) {
  unsigned watches = exec->waypoints[exec_index(exec, exec->at)].watches;
  exec->state->has_run_change |= watches & WATCH_CHANGE;
  if (watches & WATCH_LAPS)
    laps_end(exec);
  if (watches & WATCH_LAZY_RETURN && !lazy_return(exec))
    return false;
  if (watches & WATCH_JOIN && region_has_ended(exec))
    exec->request = REQUEST_ARRIVAL;
  return !exec->request && (!(watches & WATCH_CYCLE_CHECK) || hang_check(exec));
}

void reduce_start_turn(struct exec *exec) {
  const struct reduced *reduced = &exec->state->reduced;
  if (reduced->is_cut) {
    exec->at = exec->program->code.at + exec->state->site;
    lose(exec, LOSS_LOOP_BOUND, "");
  } else if (reduced->lazy) {
    lazy_start_turn(exec);
  }
}

void reduce_end_turn(struct exec *exec) {
  const struct state *state = exec->state;
  if (exec->options.reduce.prune && !state->ending && !state->is_probe && !state->pending &&
      (!state->threads || threads_are_done(state->threads)))
    hang_watch(exec);
  if (state->reduced.lazy)
    lazy_end_turn(exec);
}
