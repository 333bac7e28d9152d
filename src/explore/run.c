// The run loop: pick a state, give it a turn, take in its forks, and record how it ends.
#include "explore/run.h"

#include "base/system/clock.h"
#include "features/concolic/seeds.h"
#include "features/induction/proof.h"

enum {
  FORK_COST = 400, // instructions of a turn
  SHARED_EXTENSION = 1 << 18,
  LONE_EXTENSION = 1 << 23,
  MEMORY_PER_TURN = 32, // a long turn may take this part of the limit
  DEFAULT_SEARCHERS = 1 << SEARCH_RANDOM_PATH | 1 << SEARCH_COVERAGE | 1 << SEARCH_NOVELTY,
};

static const double MEMORY_PERIOD = 0.002;

// Starts the program on the next given test or, after those, on symbolic input.
static void start_next(struct run *run) {
  const struct explore_options *options = run->options;
  if (!run->is_starter)
    return;
  // A checkpoint cannot name a state with given inputs, so until they have ended there is none.
  run->keeping.has_started |= options->given.count && run->starts >= options->given.count;
  if (run->starts == options->given.count + !(options->only_given || options->seeds.count))
    return;
  struct state *state = exec_start(run->exec, &options->arguments);
  if (run->starts < options->given.count)
    state_give_inputs(run->exec, state, &options->given.at[run->starts]);
  run->starts++;
  search_add(&run->search, NULL, state);
}

static uint32_t searchers_for(const struct explore_options *options) {
  if (options->split_queue)
    return 1 << SEARCH_BFS;
  if (options->searchers)
    return options->searchers;
  uint32_t directed = options->target ? 1 << SEARCH_CFG : 0;
  // Only a finished subtree prunes others.
  uint32_t finishing = (reductions_for(options).prune == POLICY_INSISTED) << SEARCH_DFS;
  return finishing | (options->seeds.count && !directed ? 1 << SEARCH_GENERATIONAL
                                                        : DEFAULT_SEARCHERS | directed);
}

struct run *run_new(struct program *program, const struct explore_options *options,
                    const struct explore_observer *observer, struct run_writer *writer) {
  struct run *run = xcalloc(1, sizeof *run);
  run->program = program;
  run->options = options;
  run->ledger = (struct ledger){.observer = observer, .writer = writer};
  run->recorder = (struct recorder){.program = program, .options = options, .ledger = &run->ledger};
  run->memory.limit = options->max_memory;
  run->memory_is_ample = true;
  struct counters *counters = &run->recorder.totals.counters;
  run->solver_options = options->solver;
  run->solver_options.memory = run->recorder.memory = &run->memory;
  run->solver_options.save_query = record_query;
  run->solver_options.context = &run->recorder;
  run->solver = run->recorder.solver =
      solver_new(program->terms, &run->pool, counters, &run->solver_options);

  uint32_t searchers = searchers_for(options);
  technique_set techniques = options->solver.techniques;
  bool counts_forks = options->max_states || options->max_depth ||
                      options->split_queue; // so each must be a real one
  run->feature_options = (struct feature_options){
      .is_concolic = searchers & CONCOLIC_SEARCHERS && options->seeds.count,
      .has_seeds = options->seeds.count > 1 || options->expects_seeds,
      .notes_finished = options->setup && !options->seeds.count && !options->expects_seeds &&
                        !options->lazy_functions.count,
      .asked = explore_modes(options),
      .max_index_forks =
          technique_on(techniques, TECHNIQUE_INDEX_FORK) ? options->max_index_forks : 0,
      .allocations_fail = options->allocations_fail,
      .bounds_preemptions = options->bounds_preemptions,
      .max_preemptions = options->max_preemptions,
      .max_interrupts = options->max_interrupts,
      .omits_spurious_events = options->omits_spurious_events,
      .reduce = reductions_for(options),
      .occurrences = options->occurrences,
  };
  struct exec_options exec_options = {
      .features = feature_table,
      .feature_options = &run->feature_options,
      .frontend = options->frontend,
      .builtins = options->builtins,
      .owner_bytes = search_state_bytes(searchers),
      .runs_ahead = run->feature_options.is_concolic,
      .keeps_trails = searchers & (1 << SEARCH_NOVELTY | 1 << SEARCH_GENERATIONAL),
      .profiles = !options->no_profile,
      .keeps_first_input = fuzzing_is_wanted(options),
      .compilation = explore_compilation(options),
      .substitutes = technique_on(techniques, TECHNIQUE_EQUALITIES),
      // Depth-first search picks every side in the end, and knowing at once that one is infeasible
      // saves a state and a constraint.
      .defers_forks = is_insisted(options, TECHNIQUE_DEFERRED_FORKS) ||
                      (technique_on(techniques, TECHNIQUE_DEFERRED_FORKS) &&
                       searchers != 1 << SEARCH_DFS && !counts_forks),
      .shifts_end_paths = options->shifts_end_paths,
      .false_assumptions_fail = options->false_assumptions_fail,
      .unchecked = options->unchecked,
      .max_symbolic_size = options->max_symbolic_size,
      .fork_cost =
          searchers == 1 << SEARCH_BFS || options->max_depth ? TURN_INSTRUCTIONS : FORK_COST,
      .environment = options->environment,
      .host_folders = options->host_folders,
      .stop = options->solver.stop,
  };
  run->proof = run->feature_options.proof = induction_start(run, &exec_options);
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
  search_init(&run->search, searchers, !options->searchers && !options->split_queue);
  if (options->only_given)
    record_loss(&run->recorder, LOSS_GIVEN_INPUTS, "", 0, 1);
  target_start(run);
  fuzzing_start(run);
  run->recorder.fuzzing = &run->fuzzing;
  if (writer)
    frontier_init(&run->keeping.frontier, run_writer_path(writer));
  return run;
}

void run_head_for(struct run *run, bool *goals) {
  struct search_context context = run->search.context;
  search_free(&run->search);
  run->search = (struct search){.context = context};
  run->search.context.states = (state_vector){0};
  run->search.context.target = run->goals = goals;
  search_init(&run->search, searchers_for(run->options) | 1 << SEARCH_CFG, true);
}

void run_start(struct run *run) {
  run->is_starter = true;
  run->keeping.has_started = !run->options->seeds.count && !run->options->given.count;
  start_next(run);
}

void run_add(struct run *run, struct state *state) { search_add(&run->search, NULL, state); }

void run_drop(struct run *run, struct state *state) {
  search_remove(&run->search, state);
  exec_release(run->exec, state);
}

uint64_t run_instructions_left(const struct run *run) {
  const struct counters *counters = &run->recorder.totals.counters;
  uint64_t limit = run->options->max_instructions,
           done =
               counters->instructions + counters->fuzzer_instructions - run->earlier_instructions;
  return limit ? limit - min_u64(limit, done) : UINT64_MAX;
}

uint64_t run_turn_budget(const struct run *run) {
  return min_u64(TURN_INSTRUCTIONS, run_instructions_left(run));
}

// Where instructions are limited, no state takes more than its share of them.
static uint64_t turn_extension(const struct run *run) {
  if (run_waiting(run) > 1)
    return run->options->max_instructions ? 0 : SHARED_EXTENSION;
  return min_u64(LONE_EXTENSION, run_instructions_left(run) - run_turn_budget(run));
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

static bool is_deep_enough(const struct run *run, const struct state *state) {
  return UNLIKELY(run->options->split_depth) && state->depth >= run->options->split_depth;
}

static void advance(struct run *run, struct state *state) {
  run->forks.count = 0;
  search_start_turn(&run->search, state);
  exec_note_waiting(run->exec, run_waiting(run) + run->keeping.frontier.shelf.count);
  exec_extend_turn(run->exec, turn_extension(run), run->memory.limit / MEMORY_PER_TURN);
  exec_run(run->exec, state, run_turn_budget(run), &run->forks);
  end_if_too_deep(run, state);
  record_ending(&run->recorder, state);
  if (run->target.count)
    target_check_turn(run, state);
  VECTOR_EACH (fork, run->forks) {
    if (!admit(run, *fork))
      continue;
    if (is_deep_enough(run, *fork))
      keep_shelve(run, *fork);
    else if (backlog_wants(*fork))
      set_aside(run, *fork);
    else
      search_add(&run->search, state, *fork);
  }
}

static void take_turn(struct run *run, struct state *state) {
  keep_close(run, state);
  if (run->search.context.wants_trial)
    give_trial(run, state);
  else
    advance(run, state);
  scout_if_due(run, state);
  if (state->ending) {
    run_drop(run, state);
  } else if (is_deep_enough(run, state) && state != run->finishing) {
    search_remove(&run->search, state);
    keep_shelve(run, state);
  } else if (backlog_wants(state)) {
    search_remove(&run->search, state);
    set_aside(run, state);
  } else {
    search_update(&run->search, state);
  }
  run->search.context.wants_trial = false;
}

bool run_must_stop(const struct run *run, enum loss_reason *reason) {
  const struct explore_options *options = run->options;
  enum stop_request stop = atomic_load(options->solver.stop);
  bool enough = options->max_tests && run->ledger.tests >= options->max_tests;
  bool reached = run->recorder.totals.target_test;
  bool is_split = run->only_gathers || (options->split_queue && run->keeping.has_started &&
                                        run_waiting(run) + run->recorder.totals.counters.shelved >=
                                            options->split_queue);
  *reason = stop                          ? loss_for_stop(stop)
            : run->ledger.wants_stop      ? LOSS_STOP_ON_FINDING
            : reached                     ? LOSS_TARGET_REACHED
            : enough                      ? LOSS_MAX_TESTS
            : !run_instructions_left(run) ? LOSS_MAX_INSTRUCTIONS
                                          : LOSS_SHARDS;
  return *reason != LOSS_SHARDS || is_split || run->ledger.failed;
}

static bool has_seeds_left(const struct run *run) {
  return run->is_starter && run->seeds_started < run->options->seeds.count;
}

bool run_has_work(const struct run *run) {
  return run_waiting(run) || has_seeds_left(run) || !inbox_is_empty(&run->keeping) ||
         fuzzing_goes_on(run);
}

void run_work(struct run *run, double deadline) {
  enum loss_reason reason;
  for (double now = 0; now < deadline && run_has_work(run) && !run_must_stop(run, &reason);) {
    keep_rebuild_if_due(run);
    if (has_seeds_left(run) && !run->finishing) {
      start_seed(run, run->options->seeds.at[run->seeds_started++]);
      run->keeping.has_started |= !has_seeds_left(run);
    } else if (!fuzzing_take_turn(run) && run_waiting(run)) {
      take_turn(run, next_state(run));
    }
    if (UNLIKELY(run->fuzzing.found.count))
      fuzzing_shrink_findings(run);
    if (!run_waiting(run))
      start_next(run);
    collect_if_due(run);
    now = clock_rough_seconds();
    if (now >= run->memory_due && run_waiting(run) && !run->finishing) {
      hold_memory_limit(run);
      run->memory_due = now + MEMORY_PERIOD;
    }
  }
}

void run_abandon(struct run *run) {
  if (run->finishing)
    target_check(run, run->finishing, true);
  VECTOR_EACH (state, run->search.context.states)
    record_abandoned(&run->recorder, *state);
}

void run_free(struct run *run) {
  while (run->search.context.states.count)
    run_drop(run, VECTOR_LAST(run->search.context.states));
  while (backlog_count(&run->backlog))
    exec_release(run->exec, backlog_take_last(&run->backlog));
  if (run->pristine)
    exec_release(run->exec, run->pristine);
  VECTOR_FREE(run->target);
  free(run->goals);
  ledger_free(&run->ledger);
  keeping_free(&run->keeping);
  fuzzing_free(&run->fuzzing);
  backlog_free(&run->backlog);
  search_free(&run->search);
  recorder_free(&run->recorder);
  profile_writer_free(&run->profile);
  exec_free(run->exec);
  proof_free(run->proof);
  solver_free(run->solver);
  pool_drain(&run->pool);
  VECTOR_FREE(run->forks);
  VECTOR_FREE(run->memory.children);
  free(run);
}
