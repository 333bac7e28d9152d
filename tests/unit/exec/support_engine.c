#include "support_engine.h"

#include "exec/branch.h"
#include "exec/builtins/inputs.h"

// So short that states take turns in the middle of what they do.
enum { TURN_INSTRUCTIONS = 5, NOTE = 77 };

static term_t input_is(struct terms *terms, int value) {
  return term_with(terms, TERM_EQ, term_input(terms, 0), (uint64_t)value);
}

static bool builtin_input(struct exec *exec) {
  const struct engine *engine = engine_of(exec);
  if (engine->input != SYMBOLIC)
    return give(exec, value_word((uint64_t)engine->input));
  portable_note_first_input(exec);
  input_begin(exec);
  give_term(exec, term_input(exec->terms, exec->state->past.input_bytes++));
  term_t excluded = TERM_FALSE;
  for (int x = 0; x < INPUTS; x++)
    if (engine->excluded[x])
      excluded = term_or(exec->terms, excluded, input_is(exec->terms, x));
  return excluded == TERM_FALSE || assume(exec, term_not(exec->terms, excluded));
}

static bool builtin_decide(struct exec *exec) {
  return give(exec, value_word(decide(exec, argument_term(exec, 0, "is decided"))));
}

static bool builtin_choose(struct exec *exec) {
  return give(exec, value_word(choose_freely(exec, (uint32_t)concrete_argument(exec, 0))));
}

static bool wants_all(void *context, enum finding_kind kind, uint32_t location) {
  (void)context, (void)kind, (void)location;
  return true;
}

static void on_fault(void *context, struct state *state, const struct fault *fault) {
  (void)state;
  struct engine *engine = context;
  uint8_t byte = 0;
  path_read_inputs(fault->witness, 0, 1, &byte);
  assert_true(*fault->message);
  VECTOR_PUSH(engine->results.findings,
              (struct finding){fault->kind, engine->input == SYMBOLIC ? byte : engine->input});
}

static void on_loss(void *context, enum loss_reason reason, const char *detail, uint32_t location) {
  (void)reason, (void)detail, (void)location;
  ((struct engine *)context)->results.losses++;
}

struct engine *engine_new(unsigned pointer_bytes, enum forking forking) {
  static const struct builtin builtins[] = {BUILTIN(input), BUILTIN(decide), BUILTIN(choose), {0}};
  struct engine *engine = xcalloc(1, sizeof *engine);
  struct terms *terms = terms_new();
  engine->code.program = program_new(terms);
  engine->code.program->pointer_bytes = pointer_bytes;
  engine->pointer_width = 8 * pointer_bytes;
  engine->input = SYMBOLIC;
  engine->options = (struct exec_options){.builtins = builtins,
                                          .defers_forks = forking != FORK_AT_ONCE,
                                          .runs_ahead = forking == FORK_WHEN_PICKED,
                                          .substitutes = forking == FORK_AT_ONCE,
                                          .max_symbolic_size = INPUTS,
                                          .stop = &engine->stop};
  engine->solver = solver_new(
      terms, &engine->pool, &engine->counters,
      &(struct solver_options){.techniques = forking == FORK_AT_ONCE ? techniques_default() : 0});
  for (int x = 0; x < INPUTS; x++) {
    engine->models[x] = path_new(engine->solver);
    path_suggest(engine->solver, &engine->models[x], 0, (uint8_t)x);
  }
  VECTOR_PUSH(engine->journal.bytes, JOURNAL_VERSION);
  return engine;
}

void engine_free(struct engine *engine) {
  struct terms *terms = engine->code.program->terms;
  exec_free(engine->exec);
  for (int x = 0; x < INPUTS; x++)
    path_release(engine->solver, engine->models[x]);
  solver_free(engine->solver);
  program_free(engine->code.program);
  emitter_free(&engine->code);
  terms_free(terms);
  pool_drain(&engine->pool);
  assert_int_equal(engine->pool.bytes, 0);
  VECTOR_FREE(engine->results.findings);
  VECTOR_FREE(engine->notes);
  VECTOR_FREE(engine->journal.bytes);
  free(engine);
}

operand engine_begin(struct engine *engine) {
  struct emitter *code = &engine->code;
  struct program *program = code->program;
  unsigned pointer = engine->pointer_width;
  program->start = emit_begin(code, "main", ARGUMENTS({0, WORD}, {0, pointer}, {0, pointer}), 0);
  program->functions.at[program->start].in_runtime = false;
  code->location = (uint32_t)program->locations.count;
  VECTOR_PUSH(program->locations, (struct location){"test", "", "main", .line = 1});
  return emit_resize(code, emit_builtin(code, "input", 8, NULL, 0), 8, WORD, false);
}

void engine_finish(struct engine *engine, operand status) {
  struct emitter *code = &engine->code;
  emit_builtin(code, "exit", 0, ARGUMENTS({status, WORD}, {emit_number(code, true), WORD}));
  emit_unsupported(code, "exit has returned");
  emit_end(code);
  engine->exec = exec_new(
      code->program, engine->solver, &engine->pool, &engine->counters, &engine->options,
      &(struct exec_hooks){engine, .wanted = wants_all, .fault = on_fault, .loss = on_loss});
}

struct state *engine_start(struct engine *engine) {
  return exec_start(engine->exec, &(string_vector){0});
}

void engine_save(struct engine *engine, const struct state *state, byte_vector *item) {
  uint64_t offset = exec_save(engine->exec, state, NOTE, &engine->journal);
  assert_true(journal_extract(wire_of(&engine->journal.bytes), offset, item));
}

struct state *engine_rebuild(struct engine *engine, const byte_vector *item) {
  uint32_t note = 0;
  struct state *state = exec_rebuild(engine->exec, wire_of(item), &(string_vector){0}, &note);
  assert_true(!state || note == NOTE);
  return state;
}

static bool can_hold(struct engine *engine, const struct state *state, term_t condition) {
  enum answer answer = solver_extend(engine->solver, state->path, condition, EFFORT_FULL, NULL);
  assert_int_not_equal(answer, ANSWER_UNKNOWN);
  return answer == ANSWER_FEASIBLE;
}

static void count_exit(struct engine *engine, const struct state *state, struct results *results) {
  struct terms *terms = engine->exec->terms;
  term_t lineage = TERM_TRUE;
  for (const struct lineage *step = state->lineage; step; step = step->parent)
    if (step->kind == STEP_HOLDS || step->kind == STEP_FAILS)
      lineage = term_and(terms, lineage, lineage_condition(engine->exec, step));
  assert_true(path_evaluate(engine->solver, state->path, lineage));
  assert_false(can_hold(engine, state, term_not(terms, lineage)));
  results->paths++;
  for (int x = 0; x < INPUTS; x++) {
    if ((engine->input != SYMBOLIC && x != engine->input) ||
        !path_evaluate(engine->solver, engine->models[x], lineage))
      continue;
    assert_true(can_hold(engine, state, input_is(terms, x)));
    results->exits[x]++;
    results->statuses[x] += path_evaluate(engine->solver, engine->models[x], state->exit_status);
  }
}

static struct state *send_to_peer(struct engine *engine, struct state *state) {
  byte_vector item = {0};
  engine_save(engine, state, &item);
  struct state *rebuilt = engine_rebuild(engine->peer, &item);
  assert_non_null(rebuilt);
  assert_int_equal(rebuilt->depth, state->depth);
  exec_release(engine->exec, state);
  VECTOR_FREE(item);
  return rebuilt;
}

static void follow(struct engine *engine, struct state *state, struct results *results) {
  state_vector forks = {0};
  while (!state->ending) {
    exec_run(engine->exec, state, TURN_INSTRUCTIONS, &forks);
    while (forks.count) {
      struct state *fork = VECTOR_POP(forks);
      results->pending_forks += fork->pending != TERM_NONE;
      if (engine->peer)
        follow(engine->peer, send_to_peer(engine, fork), results);
      else
        follow(engine, fork, results);
    }
  }
  if (state->ending == ENDING_EXIT)
    count_exit(engine, state, results);
  exec_release(engine->exec, state);
  VECTOR_FREE(forks);
}

const struct results *engine_explore(struct engine *engine) {
  VECTOR_FREE(engine->results.findings);
  engine->results = (struct results){0};
  follow(engine, engine_start(engine), &engine->results);
  return &engine->results;
}

static struct argument as_size(struct engine *engine, operand size) {
  return (struct argument){emit_resize(&engine->code, size, WORD, engine->pointer_width, false),
                           engine->pointer_width};
}

operand heap_block(struct engine *engine, operand size, unsigned flags) {
  struct emitter *code = &engine->code;
  return emit_builtin(code, "allocate", engine->pointer_width,
                      ARGUMENTS(as_size(engine, size), as_size(engine, emit_number(code, 1)),
                                {emit_number(code, flags), WORD}));
}

void free_block(struct engine *engine, operand pointer) {
  emit_builtin(&engine->code, "free", 0, ARGUMENTS({pointer, engine->pointer_width}));
}

void fill_bytes(struct engine *engine, operand to, uint8_t byte, operand size) {
  emit_builtin(&engine->code, "fill", 0,
               ARGUMENTS({to, engine->pointer_width}, {emit_number(&engine->code, byte), 8},
                         as_size(engine, size)));
}

void copy_bytes(struct engine *engine, operand to, operand from, operand size) {
  emit_builtin(
      &engine->code, "copy", 0,
      ARGUMENTS({to, engine->pointer_width}, {from, engine->pointer_width}, as_size(engine, size)));
}

operand decided(struct engine *engine, operand condition) {
  return emit_builtin(&engine->code, "decide", WORD, ARGUMENTS({condition, 1}));
}

operand free_choice(struct engine *engine, unsigned ways) {
  return emit_builtin(&engine->code, "choose", WORD,
                      ARGUMENTS({emit_number(&engine->code, ways), WORD}));
}
