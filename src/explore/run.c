// The run loop: pick a state, give it a turn, take in its forks, and record how it ends.
#include "explore/run.h"

#include "base/clock.h"

enum {
  TURN_INSTRUCTIONS = 20000,
  FORK_COST = 400, // instructions of a turn
  DEFAULT_SEARCHERS = 1 << SEARCH_RANDOM_PATH | 1 << SEARCH_COVERAGE,
};

static const double MEMORY_PERIOD = 0.002, PROGRESS_PERIOD = 0.1;

struct run *run_new(struct program *program, const struct explore_options *options,
                    const struct explore_observer *observer, struct run_writer *writer) {
  struct run *run = xcalloc(1, sizeof *run);
  run->program = program;
  run->options = options;
  run->recorder = (struct recorder){
      .program = program, .options = options, .observer = observer, .writer = writer};
  struct counters *counters = &run->recorder.totals.counters;
  run->solver = solver_new(program->terms, &run->pool, counters, &options->solver);

  uint32_t searchers = options->searchers ? options->searchers : DEFAULT_SEARCHERS;
  technique_set techniques = options->solver.techniques;
  struct exec_options exec_options = {
      // Depth-first search picks every side in the end, and knowing at once that one is infeasible
      // saves a state and a constraint.
      .lazy_forks = technique_on(techniques, TECHNIQUE_LAZY_FORK) && searchers != 1 << SEARCH_DFS,
      .index_forks = technique_on(techniques, TECHNIQUE_INDEX_FORK),
      .allocations_fail = options->allocations_fail,
      .unchecked = options->unchecked,
      .max_symbolic_size = options->max_symbolic_size,
      .fork_cost = searchers == 1 << SEARCH_BFS ? TURN_INSTRUCTIONS : FORK_COST,
      .stop = options->solver.stop,
  };
  struct exec_hooks hooks = recorder_hooks(&run->recorder);
  run->exec = run->recorder.exec =
      exec_new(program, run->solver, &run->pool, counters, &exec_options, &hooks);

  run->search.context = (struct search_context){.program = program,
                                                .coverage = exec_coverage(run->exec),
                                                .counters = counters,
                                                .pool = &run->pool,
                                                .random = {options->random_seed}};
  search_init(&run->search, searchers);
  search_add(&run->search, NULL, exec_start(run->exec, &options->arguments));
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

static void set_aside(struct run *run, struct state *state) {
  run->recorder.totals.counters.deferrals++;
  backlog_add(&run->backlog, state);
}

static struct state *next_state(struct run *run) {
  struct state *state = backlog_take(&run->backlog, &run->recorder.totals.counters,
                                     !run->search.context.states.count);
  if (!state)
    return search_pick(&run->search);
  search_add(&run->search, NULL, state);
  return state;
}

static void take_turn(struct run *run, struct state *state) {
  run->forks.count = 0;
  exec_run(run->exec, state, min_u64(TURN_INSTRUCTIONS, instructions_left(run)), &run->forks);
  VECTOR_EACH (fork, run->forks)
    if (backlog_wants(*fork))
      set_aside(run, *fork);
    else
      search_add(&run->search, state, *fork);
  if (state->ending) {
    record_ending(&run->recorder, state);
    run_drop(run, state);
  } else if (backlog_wants(state)) {
    search_remove(&run->search, state);
    set_aside(run, state);
  } else {
    search_update(&run->search, state);
  }
}

static bool must_stop(const struct run *run, enum loss_reason *reason) {
  enum stop_request stop = atomic_load(run->options->solver.stop);
  *reason = stop                       ? loss_for_stop(stop)
            : run->recorder.wants_stop ? LOSS_STOP_ON_FINDING
                                       : LOSS_MAX_INSTRUCTIONS;
  return stop || run->recorder.wants_stop || run->recorder.failed || !instructions_left(run);
}

static void update_totals(struct run *run) {
  struct run_totals *totals = &run->recorder.totals;
  record_coverage(&run->recorder);
  totals->seconds = clock_seconds() - run->options->started;
  totals->waiting_states = run_waiting(run);
  totals->memory_bytes = resident_bytes();
}

const struct run_result *run_explore(struct run *run, struct error *error) {
  struct recorder *recorder = &run->recorder;
  double memory_due = 0, progress_due = clock_seconds() + PROGRESS_PERIOD;
  enum loss_reason reason = LOSS_INTERRUPTED;
  while (run_waiting(run) && !must_stop(run, &reason)) {
    take_turn(run, next_state(run));
    collect_if_due(run);
    double now = clock_seconds();
    if (now >= memory_due && run_waiting(run)) {
      hold_memory_limit(run);
      memory_due = now + MEMORY_PERIOD;
    }
    if (now >= progress_due) {
      update_totals(run);
      recorder->observer->progress(recorder->observer->context, &recorder->totals);
      progress_due = now + PROGRESS_PERIOD;
    }
  }
  if (run_waiting(run))
    record_loss(recorder, reason, "", 0, run_waiting(run));
  VECTOR_EACH (state, run->search.context.states)
    record_abandoned(recorder, *state);
  update_totals(run);
  run->result = record_result(recorder);
  *error = recorder->error;
  return recorder->failed ? NULL : &run->result;
}

void run_free(struct run *run) {
  while (run->search.context.states.count)
    run_drop(run, VECTOR_LAST(run->search.context.states));
  while (backlog_count(&run->backlog))
    exec_release(run->exec, backlog_take_last(&run->backlog));
  backlog_free(&run->backlog);
  search_free(&run->search);
  recorder_free(&run->recorder);
  exec_free(run->exec);
  solver_free(run->solver);
  pool_drain(&run->pool);
  VECTOR_FREE(run->forks);
  free(run);
}
