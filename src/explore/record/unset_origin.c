// Finds where a fault's unset bits came from, by running its witness on a marked copy of the
// program.
#include "explore/record/recorder.h"
#include "explore/record/rerun.h"
#include "explore/run.h"
#include "features/unset_marks.h"
#include "ir/transfer.h"

// All such runs together may cost a little, and a few times what exploring has cost.
enum { FREE_INSTRUCTIONS = 1 << 25, INSTRUCTIONS_PER_EXPLORED = 4, MOST_TERM_BYTES = 128 << 20 };

static bool wants_nothing(void *context, enum finding_kind kind, uint32_t location) {
  (void)context, (void)kind, (void)location;
  return false;
}

static void ignore_fault(void *context, struct state *state, const struct fault *fault) {
  (void)context, (void)state, (void)fault;
}

static void ignore_loss(void *context, enum loss_reason reason, const char *detail,
                        uint32_t location) {
  (void)context, (void)reason, (void)detail, (void)location;
}

static void ignore_message(void *context, uint32_t location, const char *text) {
  (void)context, (void)location, (void)text;
}

static uint64_t instructions_left(const struct recorder *recorder) {
  uint64_t allowed =
      FREE_INSTRUCTIONS + INSTRUCTIONS_PER_EXPLORED * recorder->totals.counters.instructions;
  return allowed - min_u64(allowed, recorder->traced_instructions);
}

static void trace(struct recorder *recorder, struct program *program, struct unset_marks *marks) {
  const struct explore_options *given = recorder->options;
  struct pool pool = {0};
  struct counters counters = {0};
  struct solver_options solver_options = {.backend = BACKEND_AUTO,
                                          .techniques = techniques_default(),
                                          .max_seconds = given->solver.max_seconds,
                                          .stop = given->solver.stop,
                                          .memory = recorder->memory};
  struct solver *solver = solver_new(program->terms, &pool, &counters, &solver_options);
  struct feature_options feature_options = {.allocations_fail = given->allocations_fail,
                                            .marks = marks};
  struct exec_options options = {
      .features = feature_table,
      .feature_options = &feature_options,
      .unchecked = finding_set_with(finding_set_with(given->unchecked, FINDING_MEMORY_LEAK),
                                    FINDING_UNINITIALISED_READ),
      .frontend = given->frontend,
      .builtins = given->builtins,
      .max_symbolic_size = given->max_symbolic_size,
      .fork_cost = TURN_INSTRUCTIONS, // so that a fork ends a turn
      .environment = given->environment,
      .host_folders = given->host_folders,
      .stop = given->solver.stop};
  struct exec_hooks hooks = {.wanted = wants_nothing,
                             .fault = ignore_fault,
                             .loss = ignore_loss,
                             .message = ignore_message};
  struct exec *exec = exec_new(program, solver, &pool, &counters, &options, &hooks);
  struct rerun rerun;
  rerun_start(&rerun, exec, &recorder->witness, &given->arguments);
  while (!marks->has_met_use && counters.instructions < instructions_left(recorder) &&
         terms_bytes(program->terms) < MOST_TERM_BYTES && !atomic_load(options.stop) &&
         rerun_take_turn(&rerun)) {
  }
  rerun_finish(&rerun);
  recorder->traced_instructions += counters.instructions + program->code.count;
  exec_free(exec);
  solver_free(solver);
  pool_drain(&pool);
}

struct object_site unset_origin(struct recorder *recorder, const struct state *state,
                                const struct fault *fault) {
  if (!instructions_left(recorder))
    return (struct object_site){0};
  witness_fill(&recorder->witness, recorder->exec, state, fault->witness);
  u32_vector stack = {0};
  exec_fault_stack(recorder->exec, state, fault, &stack);
  struct terms *terms = terms_new();
  struct program *program = program_duplicate(recorder->program, terms);
  struct unset_marks marks = {.stack = &stack};
  unset_marks_start(&marks, program);
  trace(recorder, program, &marks);
  struct object_site origin = marks.origin;
  if (origin.name)
    origin.name = names_intern(&recorder->program->names, origin.name);
  unset_marks_free(&marks);
  program_free(program);
  terms_free(terms);
  VECTOR_FREE(stack);
  return origin;
}
