#include "explore/fuzzer/runner.h"

#include "explore/run.h"
#include "features/concolic/seeds.h"
#include "features/fuzz/mutants.h"
#include "ir/transfer.h"

#include <string.h>

enum { START_TURN = 1 << 14, MOST_TERMS = 1 << 19 };
enum { RUN_EFFORT = 1 << 10, STEP_COST = 256 };
enum { SLICE = 1 << 18 }; // instructions, between looks at the memory

// Faults on one line are told apart by their object, and by the call that led there.
static uint64_t key_of(const struct runner *runner, const struct fault *fault) {
  const struct frame *frame = runner->exec->thread->frame;
  uint64_t call = frame->call && !fault->call_path ? exec_index(runner->exec, frame->call) : 0;
  return digest_add((uint64_t)fault->location << 32 | fault->kind,
                    call << 32 | origin_site(fault->object)) |
         1;
}

static bool wants_cause(void *context, const struct fault *fault) {
  struct runner *runner = context;
  if (runner->only_at)
    return runner->program->locations.at[fault->location].line == runner->only_at->line;
  return !map_find(&runner->settled, key_of(runner, fault));
}

static bool wants_any(void *context, enum finding_kind kind, uint32_t location) {
  return wants_cause(context, &(struct fault){.kind = kind, .location = location});
}

static void note_fault(void *context, struct state *state, const struct fault *fault) {
  struct runner *runner = context;
  if (!fault->wanted || !wants_cause(runner, fault))
    return;
  if (runner->suspects)
    runner->suspects(runner->context, state, fault->witness);
  else if (!runner->fault)
    runner->fault = key_of(runner, fault);
}

static void ignore_loss(void *context, enum loss_reason reason, const char *detail,
                        uint32_t location) {
  (void)context, (void)reason, (void)detail, (void)location;
}

static void ignore_message(void *context, uint32_t location, const char *text) {
  (void)context, (void)location, (void)text;
}

void runner_take_turn(struct runner *runner, struct state *state, uint64_t instructions) {
  runner->forks.count = 0;
  exec_run(runner->exec, state, instructions, &runner->forks);
  VECTOR_EACH (fork, runner->forks)
    exec_release(runner->exec, *fork);
}

bool runner_start(struct runner *runner, struct program *program,
                  const struct explore_options *options, uint64_t instructions) {
  technique_set techniques = options->solver.techniques;
  runner->program = program_duplicate(program_whole(program), terms_new());
  runner->solver_options = (struct solver_options){.backend = BACKEND_AUTO,
                                                   .techniques = techniques,
                                                   .max_seconds = options->solver.max_seconds,
                                                   .stop = options->solver.stop};
  runner->solver =
      solver_new(runner->program->terms, &runner->pool, &runner->counters, &runner->solver_options);
  struct exec_options exec_options = {.features = feature_table,
                                      .feature_options = &runner->feature_options,
                                      .frontend = options->frontend,
                                      .builtins = options->builtins,
                                      .defers_forks = true,
                                      .runs_ahead = true,
                                      .keeps_first_input = true,
                                      .counts_edges = true,
                                      .compilation = explore_compilation(options),
                                      .substitutes = technique_on(techniques, TECHNIQUE_EQUALITIES),
                                      .unchecked = options->unchecked,
                                      .max_symbolic_size = options->max_symbolic_size,
                                      .step_cost = STEP_COST,
                                      .environment = options->environment,
                                      .host_folders = options->host_folders,
                                      .stop = options->solver.stop};
  struct exec_hooks hooks = {.context = runner,
                             .wanted = wants_any,
                             .wants_cause = wants_cause,
                             .fault = note_fault,
                             .loss = ignore_loss,
                             .message = ignore_message};
  runner->exec = exec_new(runner->program, runner->solver, &runner->pool, &runner->counters,
                          &exec_options, &hooks);
  struct state *state = exec_start(runner->exec, &options->arguments);
  while (!exec_at_first_input(runner->exec) && !state->ending && !state->pending &&
         runner->counters.instructions <= instructions && !atomic_load(options->solver.stop))
    runner_take_turn(runner, state, START_TURN);
  exec_release(runner->exec, state);
  const struct state *early = exec_at_first_input(runner->exec);
  runner->start = early ? exec_copy(runner->exec, early) : NULL;
  if (early)
    memory_expect_many_locals(&runner->start->memory);
  return early;
}

static void forget_latest(struct runner *runner) {
  if (runner->state)
    exec_release(runner->exec, runner->state);
  runner->state = NULL;
}

void runner_free(struct runner *runner) {
  struct terms *terms = runner->program->terms;
  forget_latest(runner);
  late_start_free(&runner->late, runner->exec);
  if (runner->start)
    exec_release(runner->exec, runner->start);
  if (runner->first)
    exec_release(runner->exec, runner->first);
  exec_free(runner->exec);
  solver_free(runner->solver);
  pool_drain(&runner->pool);
  program_free(runner->program);
  terms_free(terms);
  VECTOR_FREE(runner->forks);
  map_free(&runner->settled);
}

struct outcome runner_run(struct runner *runner, const struct given_inputs *inputs,
                          uint64_t limit) {
  struct exec *exec = runner->exec;
  forget_latest(runner);
  memset(exec->edge_counts, 0, exec->edges.branches.count);
  mutants_of(exec)->mismatches.count = mutants_of(exec)->unset_uses = runner->fault = 0;
  runner->seed = (struct seed){.kind = SEED_CONCRETE, .inputs = *inputs};
  runner->bytes_before = runner->pool.bytes;
  runner->has_started_late = runner->late.state && !runner->starts_first &&
                             !mutants_of(exec)->seed &&
                             late_start_fits(&runner->late, exec, &runner->seed);
  struct state *state = runner->state =
      runner->has_started_late
          ? late_start_fill(&runner->late, exec)
          : exec_start_trial(exec, runner->starts_first ? runner->first : runner->start);
  seeding_of(exec, state)->seed = &runner->seed;
  state->streak = UINT32_MAX; // its code will run again and again
  runner->runs++;
  runner->latest_instructions = 0;
  return runner_go_on(runner, limit + (runner->has_started_late ? 0 : runner->skipped) +
                                  (runner->starts_first ? runner->set_up : 0));
}

struct outcome runner_go_on(struct runner *runner, uint64_t limit) {
  uint64_t end = runner->latest_instructions + limit;
  do {
    uint64_t before = runner->counters.instructions, steps = runner->exec->steps;
    runner_take_turn(runner, runner->state, min_u64(end - runner->latest_instructions, SLICE));
    uint64_t done = runner->counters.instructions - before;
    runner->instructions += done;
    runner->latest_instructions += max_u64(done + STEP_COST * (runner->exec->steps - steps), 1);
  } while (!runner->state->ending && runner->latest_instructions < end && !runner_is_full(runner) &&
           !atomic_load(runner->solver_options.stop));
  return (struct outcome){runner->state->ending, runner->latest_instructions, runner->fault};
}

void runner_put_taken(const struct runner *runner, byte_vector *out) {
  byte_vector taken = {0}; // the inputs may be in `out`
  VECTOR(const struct log_entry *) entries = {0};
  for (const struct log_entry *entry = runner->state->past.log; entry; entry = entry->earlier)
    if (entry->kind == LOGGED_INPUT)
      VECTOR_PUSH(entries, entry);
  struct seeding seeding = {.seed = &runner->seed};
  for (size_t index = 0; entries.count; index++) {
    const struct log_entry *entry = VECTOR_POP(entries);
    struct given_input value = seed_next(&seeding, entry->text);
    uint32_t count = entry->term && runner->has_started_late && index < runner->late.counts.count
                         ? runner->late.counts.at[index]
                         : entry->count;
    wire_put_text(&taken, entry->text);
    wire_put(&taken, count);
    for (uint32_t i = 0; i < count; i++)
      VECTOR_PUSH(taken, i < value.count ? value.bytes[i] : 0);
  }
  VECTOR_FREE(entries);
  VECTOR_FREE(*out);
  *out = taken;
}

uint64_t runner_effort(const struct runner *runner) {
  return symbolic_effort(runner->exec, runner->instructions) + runner->instructions +
         RUN_EFFORT * runner->runs + runner->waited;
}

void runner_collect(struct runner *runner) {
  if (terms_count(runner->program->terms) < MOST_TERMS)
    return;
  struct map seen = {0};
  forget_latest(runner);
  program_mark_terms(runner->program);
  exec_mark_own(runner->exec, &seen);
  exec_mark(runner->exec, &seen, runner->start);
  if (runner->first)
    exec_mark(runner->exec, &seen, runner->first);
  late_start_mark(&runner->late, runner->exec, &seen);
  map_free(&seen);
  solver_purge(runner->solver);
  terms_sweep(runner->program->terms);
}
