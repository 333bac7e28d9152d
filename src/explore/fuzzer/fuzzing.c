// Starts the fuzzer, and shares the effort among it, its traces and the search of all paths.
#include "explore/fuzzer/fuzzer.h"

#include <math.h>

enum {
  FIRST_DUE = 1 << 26, // of the search's effort, so that a small program is over by then
  COVERED_DUE = 1 << 29,
  TURN_EFFORT = 1 << 23,
  FREE_EFFORT = 1 << 24,  // before its first find
  FREE_RUNS = 256,        // the same
  PATIENCE = 4,           // times the effort up to the latest find
  LEAST_MEMORY = 1 << 27, // the effort over which yields are taken
  START_GROWTH = 4,       // of the effort, from one look for a later start to the next
  FIRST_HOPE = 8,         // finds that traces are credited with, so that they get a fair try
  LEAST_FORKS = 4,        // before which there is little that an input decides
  FAIR_START = 1 << 30,   // this and the next two are for is_spreading
  FEW_STATES = 256,
  FORKS_PER_WAITING = 16,
  EFFORT_PER_FIRST_CALLS = 12, // where the other runs are second calls
  PILE = 1 << 15,              // waiting states, which suggest that the search will not end
};

// Of the effort, beside that of what pays best.
static const double LEAST_SHARE = 1.0 / 12, PILED_SHARE = 1.0 / 40, RESTING_SHARE = 1.0 / 16,
                    SHORT_INPUTS_SHARE = 0.75;

// With these the user expects tests to be paths, or has chosen the search.
static bool may_pay(const struct explore_options *options) {
  return !options->searchers && options->tests != TESTS_ALL && !options->loop_bound &&
         !options->max_states && !options->max_depth && !options->target &&
         !options->expects_seeds && !options->given.count && !options->one_test_per_finding;
}

static bool is_asked_for(const struct explore_options *options) {
  return options->tokens.count || is_insisted(options, TECHNIQUE_MUTATION);
}

bool fuzzing_is_wanted(const struct explore_options *options) {
  return technique_on(options->solver.techniques, TECHNIQUE_MUTATION) && !options->exact &&
         !options->only_given && !options->occurrences && !options->split_queue &&
         (may_pay(options) || is_asked_for(options));
}

static bool is_called_for(const struct explore_options *options) {
  return options->seeds.count || is_asked_for(options);
}

// A device gives thousands of small inputs, most of them polls, and mutating those costs far more
// than it finds.
static bool suits(const struct program *program) {
  return !firmware_has_devices(&program->firmware) || program->is_fuzz_target;
}

void fuzzing_start(struct run *run) {
  run->fuzzing.is_on =
      fuzzing_is_wanted(run->options) && (suits(run->program) || is_called_for(run->options));
  run->fuzzing.other_effort = symbolic_effort(run->exec, 0);
  run->fuzzing.due = is_called_for(run->options) ? 0 : FIRST_DUE;
}

void fuzzing_free(struct fuzzing *fuzzing) {
  struct fuzzer *fuzzer = fuzzing->fuzzer;
  if (fuzzer) {
    fuzz_corpus_free(&fuzzer->corpus);
    runner_free(&fuzzer->runner);
    dictionary_free(&fuzzer->dictionary);
    draft_free(&fuzzer->draft);
    VECTOR_FREE(fuzzer->havoc.scratch);
    VECTOR_FREE(fuzzer->archive);
    VECTOR_FREE(fuzzer->seeds);
    VECTOR_FREE(fuzzer->earlier_calls);
    map_free(&fuzzer->name_yields);
    map_free(&fuzzer->replacements);
    map_free(&fuzzer->checksums);
    map_free(&fuzzer->slow_places);
  }
  free(fuzzer);
  VECTOR_FREE(fuzzing->offers);
  VECTOR_FREE(fuzzing->news);
  VECTOR_FREE(fuzzing->found);
}

void fuzzing_offer(struct fuzzing *fuzzing, enum offer_source source, struct wire inputs) {
  if (!fuzzing->is_on)
    return;
  wire_put(&fuzzing->offers, source);
  wire_put_bytes(&fuzzing->offers, inputs.at, wire_left(&inputs));
}

bool fuzzing_import(struct fuzzing *fuzzing, struct wire news) {
  while (wire_left(&news))
    fuzzing_offer(fuzzing, OFFER_IMPORTED, wire_get_bytes(&news));
  return !news.failed;
}

// In this session, and without the trials that the fuzzer asks for.
static uint64_t search_effort(const struct run *run) {
  return symbolic_effort(run->exec, 0) - run->fuzzing.other_effort;
}

static void fuzzer_start(struct run *run) {
  struct fuzzer *fuzzer = run->fuzzing.fuzzer = xcalloc(1, sizeof *fuzzer);
  const struct counters *counters = &run->recorder.totals.counters;
  fuzzer->run = run;
  fuzzer->runner.most_bytes = run_trial_bytes(run);
  fuzzer->random.state = random_next(&(struct random){run->options->random_seed + run->number}) +
                         counters->fuzzer_runs;
  run->fuzzing.is_on = runner_start(&fuzzer->runner, run->program, run->options,
                                    counters->instructions + FREE_EFFORT);
  fuzz_corpus_start(&fuzzer->corpus, fuzzer->runner.exec);
  dictionary_start(&fuzzer->dictionary, fuzzer->runner.program);
  for (struct wire rest = wire_of(&run->options->tokens); wire_left(&rest);) {
    struct wire token = wire_get_bytes(&rest);
    dictionary_add(&fuzzer->dictionary, TOKENS_GIVEN, token.at, wire_left(&token));
  }
  fuzzer_start_mutating(fuzzer);
  fuzzer->effort_at_find = runner_effort(&fuzzer->runner);
  fuzzer->search_effort = search_effort(run);
  fuzzer->yields[TRACING].finds = FIRST_HOPE;
  fuzzing_offer(&run->fuzzing, OFFER_FOUND, (struct wire){0});
}

static uint64_t states_left(const struct run *run) {
  return run_waiting(run) + run->keeping.frontier.shelf.count;
}

static bool is_piling(const struct run *run) { return states_left(run) > PILE; }

// Whether, after a fair start, much of what it has forked still waits.
static bool is_spreading(const struct run *run) {
  return search_effort(run) > FAIR_START && states_left(run) > FEW_STATES &&
         states_left(run) * FORKS_PER_WAITING > run->recorder.totals.counters.forks;
}

static bool is_finding(const struct fuzzer *fuzzer) {
  return (fuzzer->runner.runs < FREE_RUNS && fuzzer->corpus.members.count) ||
         runner_effort(&fuzzer->runner) < PATIENCE * fuzzer->effort_at_find + FREE_EFFORT;
}

// Mutation can try the values that the search has given up.
static bool has_settled_values(const struct run *run) {
  VECTOR_EACH (loss, run->recorder.losses)
    if (run->program->settles_values && loss->reason == LOSS_CONCRETIZED)
      return true;
  return false;
}

bool fuzzing_goes_on(const struct run *run) {
  const struct fuzzing *fuzzing = &run->fuzzing;
  return fuzzing->is_on && run->recorder.losses.count &&
         (fuzzing->has_turns ? is_finding(fuzzing->fuzzer)
                             : run->seeds_started || has_settled_values(run));
}

static double rate_of(const struct fuzzer *fuzzer, enum pursuit pursuit) {
  // Where nothing finds anything, the shares settle at the roots of these.
  static const double hopes[] = {[SEARCHING] = 1.0 / 32, [MUTATING] = 1, [TRACING] = 1.0 / 64};
  const struct yield *yield = &fuzzer->yields[pursuit];
  return ((double)yield->finds + hopes[pursuit]) / (double)(yield->effort + TURN_EFFORT);
}

static double share_of(const struct fuzzer *fuzzer, enum pursuit pursuit) {
  double best = 0;
  for (enum pursuit each = 0; each < PURSUIT_COUNT; each++)
    best = fmax(best, rate_of(fuzzer, each));
  return fmax(rate_of(fuzzer, pursuit) / best,
              pursuit == SEARCHING && is_piling(fuzzer->run) ? PILED_SHARE : LEAST_SHARE);
}

// How much effort the search gets for each unit of the fuzzer's. With little left to cover or to
// find, the search is what may still end the run.
static double search_share(struct fuzzer *fuzzer) {
  struct run *run = fuzzer->run;
  uint64_t effort = runner_effort(&fuzzer->runner);
  if (!fuzzer->is_nearly_covered && effort >= 2 * fuzzer->judged_at) {
    fuzzer->is_nearly_covered = search_is_nearly_covered(&run->search.context);
    fuzzer->judged_at = effort;
  }
  bool has_prospects = is_finding(fuzzer) && (!fuzzer->is_nearly_covered || is_spreading(run));
  if (!is_piling(run) && !has_prospects && is_spreading(run))
    return fmax(LEAST_SHARE, (double)FAIR_START / (double)search_effort(run));
  if (!is_piling(run) && !has_prospects)
    return is_called_for(run->options) && is_finding(fuzzer) ? 1 : 1 / RESTING_SHARE;
  double share =
      share_of(fuzzer, SEARCHING) / (share_of(fuzzer, MUTATING) + share_of(fuzzer, TRACING));
  // The search does well on inputs as short as options are, in ways that new edges do not show.
  return fmin(1, fmax(share, run->program->is_fuzz_target || run->options->seeds.count
                                 ? 0
                                 : SHORT_INPUTS_SHARE));
}

// Comparisons and offers are charged to mutation, which mostly gives rise to them.
static void work(struct fuzzer *fuzzer) {
  const struct fuzz_corpus *corpus = &fuzzer->corpus;
  uint64_t effort = runner_effort(&fuzzer->runner), finds = fuzzer->finds;
  enum pursuit pursuit = MUTATING;
  if (corpus->members.count && effort > fuzzer->start_due + TURN_EFFORT) {
    fuzzer_move_start(fuzzer);
    fuzzer->start_due = START_GROWTH * runner_effort(&fuzzer->runner);
  } else if (fuzzer_take_offer(fuzzer) || fuzzer_restart_if_due(fuzzer)) {
  } else if (!corpus->members.count) { // until the search has a test that ends
    fuzzer->runner.waited += TURN_EFFORT;
  } else if (fuzzer->tracing_credit > 0) {
    pursuit = TRACING;
    fuzzer_trace(fuzzer);
  } else if (fuzzer->compared < corpus->members.count) {
    fuzzer_compare(fuzzer, corpus->members.at[fuzzer->compared++]);
  } else if (fuzzer->runner.first && fuzzer->first_effort < effort / EFFORT_PER_FIRST_CALLS) {
    fuzzer->runner.starts_first = true;
    fuzzer_mutate(fuzzer);
    fuzzer->runner.starts_first = false;
    fuzzer->first_effort += runner_effort(&fuzzer->runner) - effort;
  } else {
    fuzzer_mutate(fuzzer);
  }
  runner_collect(&fuzzer->runner);
  effort = runner_effort(&fuzzer->runner) - effort;
  fuzzer->yields[pursuit].effort += effort;
  fuzzer->yields[pursuit].finds += fuzzer->finds - finds;
  fuzzer->tracing_credit +=
      pursuit == TRACING ? -(double)effort
                         : (double)effort * share_of(fuzzer, TRACING) / share_of(fuzzer, MUTATING);
}

static void forget_old_yields(struct fuzzer *fuzzer) {
  uint64_t sum = 0;
  for (enum pursuit each = 0; each < PURSUIT_COUNT; each++)
    sum += fuzzer->yields[each].effort;
  for (enum pursuit each = 0;
       each < PURSUIT_COUNT && sum > LEAST_MEMORY + runner_effort(&fuzzer->runner) / 3; each++)
    fuzzer->yields[each] =
        (struct yield){fuzzer->yields[each].finds / 2, fuzzer->yields[each].effort / 2};
}

// A run that has covered nearly everything by itself is left alone for longer.
static bool is_worth_starting(struct run *run) {
  const struct counters *counters = &run->recorder.totals.counters;
  uint64_t effort = search_effort(run);
  if (is_called_for(run->options) || has_settled_values(run) ||
      ((counters->forks >= LEAST_FORKS || counters->deferrals) &&
       (effort >= COVERED_DUE || !search_is_nearly_covered(&run->search.context))))
    return true;
  run->fuzzing.due = 2 * effort;
  return false;
}

void fuzzing_shrink_findings(struct run *run) {
  struct fuzzing *fuzzing = &run->fuzzing;
  bool wants_stop = run->ledger.wants_stop; // the finding that stops the run is shrunk too
  run->ledger.wants_stop = false;
  if (!fuzzing->fuzzer && !run->recorder.totals.counters.threads &&
      !run_must_stop(run, &(enum loss_reason){0}))
    fuzzer_start(run);
  for (struct wire rest = wire_of(&fuzzing->found);
       fuzzing->fuzzer && fuzzing->is_on && wire_left(&rest);) {
    struct place place = place_of(run->program, (uint32_t)wire_get(&rest));
    fuzzer_shrink_finding(fuzzing->fuzzer, &place, wire_get_bytes(&rest));
  }
  fuzzing->found.count = 0;
  run->ledger.wants_stop |= wants_stop;
}

bool fuzzing_take_turn(struct run *run) {
  struct fuzzing *fuzzing = &run->fuzzing;
  struct counters *counters = &run->recorder.totals.counters;
  if (!fuzzing->is_on || run->finishing ||
      (run_waiting(run) ? search_effort(run) < fuzzing->due : !fuzzing_goes_on(run)))
    return false;
  if (!fuzzing->has_turns && !counters->threads && !(fuzzing->has_turns = is_worth_starting(run)))
    return false;
  if (!fuzzing->fuzzer && !counters->threads)
    fuzzer_start(run);
  struct fuzzer *fuzzer = fuzzing->fuzzer;
  fuzzing->is_on &= !counters->threads && !(fuzzer && fuzzer->runner.counters.threads);
  if (!fuzzer || !fuzzing->is_on)
    return false;
  struct runner *runner = &fuzzer->runner;
  uint64_t before = runner_effort(runner);
  fuzzer->yields[SEARCHING].effort += search_effort(run) - fuzzer->search_effort;
  fuzzer->search_effort = search_effort(run);
  while (!fuzzer_must_stop(fuzzer) && runner_effort(runner) < before + TURN_EFFORT)
    work(fuzzer);
  shelve_beside_fuzzer(run, is_piling(run));
  forget_old_yields(fuzzer);
  fuzzing->due += (uint64_t)((double)(runner_effort(runner) - before) * search_share(fuzzer));
  exec_restart_profile(run->exec, true);
  return true;
}
