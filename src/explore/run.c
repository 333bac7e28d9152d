// The run loop: pick a state, give it a turn, take in its forks, and record how it ends.
#include "explore/run.h"

#include "base/clock.h"

enum {
  FORK_COST = 400, // instructions of a turn
  DEFAULT_SEARCHERS = 1 << SEARCH_RANDOM_PATH | 1 << SEARCH_COVERAGE | 1 << SEARCH_NOVELTY,
};

static const double MEMORY_PERIOD = 0.002, PROGRESS_PERIOD = 0.1;
static const double HISTORY_GROWTH = 1.02; // from one time at which progress is kept to the next

// Starts the program on the next given test or, after those, on symbolic input.
static void start_next(struct run *run) {
  const struct explore_options *options = run->options;
  if (run->starts == options->given.count + !(options->only_given || options->seeds.count))
    return;
  struct state *state = exec_start(run->exec, &options->arguments);
  state->given = run->starts < options->given.count ? &options->given.at[run->starts] : NULL;
  run->starts++;
  search_add(&run->search, NULL, state);
}

static uint32_t searchers_for(const struct explore_options *options) {
  if (options->searchers)
    return options->searchers;
  uint32_t directed = options->target ? 1 << SEARCH_CFG : 0;
  if (reductions_for(options).prune == ZEAL_INSISTED) // only a finished subtree prunes others
    return DEFAULT_SEARCHERS | directed | 1 << SEARCH_DFS;
  return options->seeds.count && !directed ? 1 << SEARCH_GENERATIONAL
                                           : DEFAULT_SEARCHERS | directed;
}

struct run *run_new(struct program *program, const struct explore_options *options,
                    const struct explore_observer *observer, struct run_writer *writer) {
  struct run *run = xcalloc(1, sizeof *run);
  run->program = program;
  run->options = options;
  run->recorder = (struct recorder){
      .program = program, .options = options, .observer = observer, .writer = writer};
  struct counters *counters = &run->recorder.totals.counters;
  struct solver_options solver_options = options->solver;
  solver_options.save_query = record_query;
  solver_options.context = &run->recorder;
  run->solver = run->recorder.solver =
      solver_new(program->terms, &run->pool, counters, &solver_options);

  uint32_t searchers = searchers_for(options);
  technique_set techniques = options->solver.techniques;
  bool counts_forks = options->max_states || options->max_depth; // so each must be a real one
  struct exec_options exec_options = {
      .keeps_trails = searchers & (1 << SEARCH_NOVELTY | 1 << SEARCH_GENERATIONAL),
      .is_concolic = searchers & CONCOLIC_SEARCHERS && options->seeds.count,
      .has_seeds = options->seeds.count > 1 || options->expects_seeds,
      .profiles = !options->no_profile,
      .substitutes = technique_on(techniques, TECHNIQUE_EQUALITIES),
      .max_index_forks =
          technique_on(techniques, TECHNIQUE_INDEX_FORK) ? options->max_index_forks : 0,
      // Depth-first search picks every side in the end, and knowing at once that one is infeasible
      // saves a state and a constraint.
      .lazy_forks = technique_on(techniques, TECHNIQUE_LAZY_FORK) && searchers != 1 << SEARCH_DFS &&
                    !counts_forks,
      .allocations_fail = options->allocations_fail,
      .shifts_end_paths = options->shifts_end_paths,
      .false_assumptions_fail = options->false_assumptions_fail,
      .unchecked = options->unchecked,
      .max_symbolic_size = options->max_symbolic_size,
      .reduce = reductions_for(options),
      .fork_cost =
          searchers == 1 << SEARCH_BFS || options->max_depth ? TURN_INSTRUCTIONS : FORK_COST,
      .environment = options->environment,
      .host_folders = options->host_folders,
      .native = options->native,
      .stop = options->solver.stop,
  };
  struct exec_hooks hooks = recorder_hooks(&run->recorder);
  run->exec = run->recorder.exec =
      exec_new(program, run->solver, &run->pool, counters, &exec_options, &hooks);
  run->profile = (struct profile_writer){.program = program, .exec = run->exec, .writer = writer};

  run->search.context = (struct search_context){.program = program,
                                                .exec = run->exec,
                                                .coverage = exec_coverage(run->exec),
                                                .target = options->target,
                                                .counters = counters,
                                                .pool = &run->pool,
                                                .random = {options->random_seed}};
  search_init(&run->search, searchers, options->searchers ? 0 : 1 << SEARCH_DFS);
  if (options->only_given)
    record_loss(&run->recorder, LOSS_GIVEN_INPUTS, "", 0, 1);
  target_start(run);
  start_next(run);
  return run;
}

void run_drop(struct run *run, struct state *state) {
  search_remove(&run->search, state);
  exec_release(run->exec, state);
}

static uint64_t instructions_left(const struct run *run) {
  uint64_t limit = run->options->max_instructions,
           done = run->recorder.totals.counters.instructions;
  return limit ? limit - min_u64(limit, done) : UINT64_MAX;
}

uint64_t run_turn_budget(const struct run *run) {
  return min_u64(TURN_INSTRUCTIONS, instructions_left(run));
}

static void set_aside(struct run *run, struct state *state) {
  run->recorder.totals.counters.deferrals++;
  backlog_add(&run->backlog, state);
}

static struct state *next_state(struct run *run) {
  if (run->finishing)
    return run->finishing;
  struct state *state = backlog_take(&run->backlog, &run->recorder.totals.counters,
                                     !run->search.context.states.count);
  if (!state)
    return search_pick(&run->search);
  search_add(&run->search, NULL, state);
  return state;
}

static void end_if_too_deep(struct run *run, struct state *state) {
  if (state->ending || !run->options->max_depth || state->depth < run->options->max_depth)
    return;
  record_loss(&run->recorder, LOSS_MAX_DEPTH, "", 0, 1);
  state->ending = ENDING_LOST;
}

// Whether the limits on forks let this one go on. If not, it is released.
static bool admit(struct run *run, struct state *fork) {
  if (++run->forks_made >= run->options->max_states && run->options->max_states) {
    record_loss(&run->recorder, LOSS_MAX_FORKS, "", 0, 1);
  } else {
    end_if_too_deep(run, fork);
    if (!fork->ending)
      return true;
    record_ending(&run->recorder, fork);
  }
  exec_release(run->exec, fork);
  return false;
}

static void advance(struct run *run, struct state *state) {
  run->forks.count = 0;
  search_start_turn(&run->search, state);
  exec_run(run->exec, state, run_turn_budget(run), &run->forks);
  end_if_too_deep(run, state);
  record_ending(&run->recorder, state);
  if (run->target.count)
    target_check(run, state, state->ending);
  VECTOR_EACH (fork, run->forks) {
    if (!admit(run, *fork))
      continue;
    if (backlog_wants(*fork))
      set_aside(run, *fork);
    else
      search_add(&run->search, state, *fork);
  }
}

static void take_turn(struct run *run, struct state *state) {
  if (run->search.context.wants_trial)
    give_trial(run, state);
  else
    advance(run, state);
  scout_if_due(run, state);
  if (state->ending) {
    run_drop(run, state);
  } else if (backlog_wants(state)) {
    search_remove(&run->search, state);
    set_aside(run, state);
  } else {
    search_update(&run->search, state);
  }
  run->search.context.wants_trial = false;
}

bool run_must_stop(const struct run *run, enum loss_reason *reason) {
  enum stop_request stop = atomic_load(run->options->solver.stop);
  bool enough = run->options->max_tests && run->recorder.totals.tests >= run->options->max_tests;
  bool reached = run->recorder.totals.target_test;
  *reason = stop                       ? loss_for_stop(stop)
            : run->recorder.wants_stop ? LOSS_STOP_ON_FINDING
            : reached                  ? LOSS_TARGET_REACHED
            : enough                   ? LOSS_MAX_TESTS
                                       : LOSS_MAX_INSTRUCTIONS;
  return stop || enough || reached || run->recorder.wants_stop || run->recorder.failed ||
         !instructions_left(run);
}

static void update_totals(struct run *run) {
  struct run_totals *totals = &run->recorder.totals;
  source_coverage_update(&run->recorder.source, run->program, exec_coverage(run->exec), totals);
  totals->seconds = clock_seconds() - run->options->started;
  totals->waiting_states = run_waiting(run);
  totals->memory_bytes = resident_bytes();
}

static size_t work_left(const struct run *run) {
  return run_waiting(run) + run->options->seeds.count - run->seeds_started;
}

static void publish_progress(struct run *run) {
  struct recorder *recorder = &run->recorder;
  update_totals(run);
  if (recorder->totals.seconds >= run->history_due) {
    run_writer_add_progress(recorder->writer, &recorder->totals);
    run->history_due = HISTORY_GROWTH * recorder->totals.seconds;
  }
  profile_write_if_due(&run->profile);
  run_writer_flush(recorder->writer);
  recorder->observer->progress(recorder->observer->context, &recorder->totals);
}

const struct run_result *run_explore(struct run *run, struct error *error) {
  struct recorder *recorder = &run->recorder;
  double memory_due = 0, progress_due = clock_seconds() + PROGRESS_PERIOD;
  enum loss_reason reason = LOSS_INTERRUPTED;
  while (work_left(run) && !run_must_stop(run, &reason)) {
    if (run->seeds_started < run->options->seeds.count && !run->finishing)
      start_seed(run, run->options->seeds.at[run->seeds_started++]);
    else
      take_turn(run, next_state(run));
    if (!run_waiting(run))
      start_next(run);
    collect_if_due(run);
    double now = clock_seconds();
    if (now >= memory_due && run_waiting(run) && !run->finishing) {
      hold_memory_limit(run);
      memory_due = now + MEMORY_PERIOD;
    }
    if (now >= progress_due) {
      publish_progress(run);
      progress_due = now + PROGRESS_PERIOD;
    }
  }
  solver_stop_processes(run->solver);
  if (work_left(run))
    record_loss(recorder, reason, "", 0, work_left(run));
  if (run->finishing)
    target_check(run, run->finishing, true);
  VECTOR_EACH (state, run->search.context.states)
    record_abandoned(recorder, *state);
  profile_write(&run->profile);
  fork_tree_write(&run->profile);
  update_totals(run);
  run_writer_add_progress(recorder->writer, &recorder->totals);
  run->result = record_result(recorder);
  *error = recorder->error;
  return recorder->failed ? NULL : &run->result;
}

void run_free(struct run *run) {
  while (run->search.context.states.count)
    run_drop(run, VECTOR_LAST(run->search.context.states));
  while (backlog_count(&run->backlog))
    exec_release(run->exec, backlog_take_last(&run->backlog));
  if (run->pristine)
    exec_release(run->exec, run->pristine);
  VECTOR_FREE(run->target);
  backlog_free(&run->backlog);
  search_free(&run->search);
  recorder_free(&run->recorder);
  profile_writer_free(&run->profile);
  exec_free(run->exec);
  solver_free(run->solver);
  pool_drain(&run->pool);
  VECTOR_FREE(run->forks);
  free(run);
}
