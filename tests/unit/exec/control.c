// What the bytecode has for languages other than C: exceptions, faults that can be caught, jumps to
// functions, and flat regions.
#include "support_engine.h"

#include <string.h>

enum { CAUGHT = 1000, REGION = 0x3000, REGION_BYTES = 2 * PAGE_BYTES };

static operand local(struct engine *engine) {
  return emit_compute(&engine->code, (struct instruction){.op = OP_ALLOCA,
                                                          .width = engine->pointer_width,
                                                          .a = emit_number(&engine->code, 4),
                                                          .c = 4});
}

static void emit_throw(struct emitter *code) {
  emit_builtin(code, "throw", 0, NULL, 0);
  emit_unsupported(code, "throw has returned");
}

// It throws if x is below 10, and else returns x.
static uint32_t picky_function(struct engine *engine) {
  struct emitter *code = &engine->code;
  struct argument x = {.width = WORD};
  uint32_t picky = emit_begin(code, "picky", &x, 1, WORD);
  emit_store(code, WORD, local(engine), 0, x.value);
  label end = emit_if(code, OP_BRANCH_ULT, WORD, x.value, 10);
  emit_throw(code);
  emit_place(code, end);
  emit_return(code, x.value);
  emit_end(code);
  emit_begin(code, "between", &x, 1, WORD);
  local(engine);
  emit_return(code, emit_call(code, picky, &x, 1));
  emit_end(code);
  return code->function;
}

// The status is the last instruction's result, or CAUGHT + x if that throws.
static void finish_with_handler(struct engine *engine, operand result, operand x) {
  struct emitter *code = &engine->code;
  label handler = emit_label(code), end = emit_label(code);
  operand status = emit_register(code);
  emit_unwind(code, handler);
  emit_move(code, WORD, status, result);
  emit_jump(code, end);
  emit_place(code, handler);
  emit_move(code, WORD, status, emit_with(code, OP_ADD, WORD, x, CAUGHT));
  emit_place(code, end);
  engine_finish(engine, status);
}

// On symbolic input, and on each concrete one.
static void expect_statuses(struct engine *engine, uint64_t (*status)(int x)) {
  for (engine->input = SYMBOLIC; engine->input < INPUTS; engine->input++) {
    const struct results *results = engine_explore(engine);
    assert_int_equal(results->findings.count + results->losses, 0);
    for (int x = 0; x < INPUTS; x++)
      if (engine->input == SYMBOLIC || x == engine->input) {
        assert_int_equal(results->exits[x], 1);
        assert_int_equal(results->statuses[x], status(x));
      }
  }
  engine_free(engine);
}

static uint64_t after_picky(int x) { return x < 10 ? CAUGHT + x : x; }

static void an_exception_goes_to_the_nearest_handler(void **unused) {
  (void)unused;
  for (enum forking forking = 0; forking < FORKING_COUNT; forking++) {
    struct engine *engine = engine_new(8, forking);
    uint32_t between = picky_function(engine);
    operand x = engine_begin(engine);
    finish_with_handler(engine, emit_call(&engine->code, between, ARGUMENTS({x, WORD})), x);
    expect_statuses(engine, after_picky);
  }
}

static void what_a_handler_reads_is_live_during_the_call(void **unused) {
  (void)unused;
  struct engine *engine = engine_new(8, FORK_AT_ONCE);
  uint32_t between = picky_function(engine);
  operand x = engine_begin(engine);
  operand result = emit_call(&engine->code, between, ARGUMENTS({x, WORD}));
  uint32_t after_call = emit_position(&engine->code);
  finish_with_handler(engine, result, x);
  const struct program *program = engine->code.program;
  const uint64_t *live =
      live_registers(&engine->exec->analysis, &program->functions.at[program->start], after_call);
  assert_true(*live >> operand_index(x) & 1);
  engine_free(engine);
}

static void an_exception_with_no_handler_is_a_finding(void **unused) {
  (void)unused;
  struct engine *engine = engine_new(8, FORK_AT_ONCE);
  uint32_t between = picky_function(engine);
  operand x = engine_begin(engine);
  engine_finish(engine, emit_call(&engine->code, between, ARGUMENTS({x, WORD})));
  const struct results *results = engine_explore(engine);
  assert_int_equal(results->findings.count, 1);
  assert_int_equal(results->findings.at[0].kind, FINDING_ABORT);
  assert_in_range(results->findings.at[0].witness, 0, 9);
  assert_int_equal(results->exits[9], 0);
  assert_int_equal(results->exits[10], 1);
  engine_free(engine);
}

static struct engine *engine_that_throws(enum finding_kind kind, enum forking forking) {
  struct engine *engine = engine_new(8, forking);
  uint32_t thrower = emit_begin(&engine->code, "thrower", NULL, 0, 0);
  emit_throw(&engine->code);
  emit_end(&engine->code);
  VECTOR_PUSH(engine->code.program->catchable_faults, (struct catchable_fault){kind, thrower});
  return engine;
}

static uint64_t after_division(int x) { return x % 7 ? 100 / (x % 7) : CAUGHT + x; }
static uint64_t after_load(int x) { return x < 3 ? "abc"[x] : CAUGHT + x; }

static void a_catchable_fault_is_thrown_on_just_its_inputs(void **unused) {
  (void)unused;
  for (enum forking forking = 0; forking < FORKING_COUNT; forking++) {
    struct engine *engine = engine_that_throws(FINDING_DIVISION_BY_ZERO, forking);
    struct emitter *code = &engine->code;
    operand x = engine_begin(engine), divisor = emit_with(code, OP_UREM, WORD, x, 7);
    finish_with_handler(engine, emit_binary(code, OP_UDIV, WORD, emit_number(code, 100), divisor),
                        x);
    expect_statuses(engine, after_division);

    engine = engine_that_throws(FINDING_OUT_OF_BOUNDS, forking);
    code = &engine->code;
    operand table = emit_global(code, "", 12, memcpy(xmalloc(12), (uint32_t[]){'a', 'b', 'c'}, 12));
    x = engine_begin(engine);
    finish_with_handler(engine, emit_load(code, WORD, emit_element(code, table, x, 4), 0), x);
    expect_statuses(engine, after_load);
  }
}

static void other_faults_stay_findings(void **unused) {
  (void)unused;
  struct engine *engine = engine_that_throws(FINDING_OUT_OF_BOUNDS, FORK_AT_ONCE);
  operand x = engine_begin(engine);
  finish_with_handler(engine, emit_binary(&engine->code, OP_UDIV, WORD, x, x), x);
  const struct results *results = engine_explore(engine);
  assert_int_equal(results->findings.count, 1);
  assert_int_equal(results->findings.at[0].kind, FINDING_DIVISION_BY_ZERO);
  engine_free(engine);
}

static bool builtin_depth(struct exec *exec) {
  uint64_t depth = 0;
  for (const struct frame *frame = exec->thread->frame; frame; frame = frame->caller)
    depth++;
  return give(exec, value_word(depth));
}

// The function counts x down by jumping to itself through a pointer.
static void a_jump_to_a_function_leaves_no_frame(void **unused) {
  (void)unused;
  for (int has_local = 0; has_local < 2; has_local++) {
    struct engine *engine = engine_new(8, FORK_AT_ONCE);
    struct emitter *code = &engine->code;
    const struct builtin builtins[] = {engine->options.builtins[0], BUILTIN(depth), {0}};
    engine->options.builtins = builtins;
    struct argument x = {.width = WORD};
    uint32_t down = emit_begin(code, "down", &x, 1, WORD);
    if (has_local)
      local(engine);
    label more = emit_if(code, OP_BRANCH_EQ, WORD, x.value, 0);
    emit_return(code, emit_builtin(code, "depth", WORD, NULL, 0));
    emit_place(code, more);
    emit_pass(code, emit_with(code, OP_SUB, WORD, x.value, 1), WORD);
    struct instruction jump = {.op = OP_CALL,
                               .flags = FLAG_INDIRECT | FLAG_JUMPS,
                               .a = emit_number(code, function_address(down))};
    emit_return(code,
                emit_compute(code, emit_with_arguments(code, jump,
                                                       code->program->functions.at[down].results)));
    emit_end(code);
    x.value = engine_begin(engine);
    engine_finish(engine, emit_call(code, down, &x, 1));
    const struct results *results = engine_explore(engine);
    for (int input = 0; input < INPUTS; input++)
      assert_int_equal(results->statuses[input], 2);
    engine_free(engine);
  }
}

static uint64_t after_region(int x) {
  return x % 4 == 1 ? 0x0500 : x % 4 == 0 ? 0x0005 << 16 : x % 4 == 2 ? 5 : 0;
}

static struct engine *engine_with_region(void) {
  struct engine *engine = engine_new(8, FORK_AT_ONCE);
  assert_true(program_add_region(engine->code.program, REGION, REGION_BYTES, 0));
  return engine;
}

// The word that is read lies across two pages for some inputs.
static void numbers_point_into_a_flat_region(void **unused) {
  (void)unused;
  struct engine *engine = engine_with_region();
  struct emitter *code = &engine->code;
  operand x = emit_resize(code, engine_begin(engine), WORD, 64, false);
  emit_store(code, 8, emit_number(code, REGION + PAGE_BYTES), 0, emit_number(code, 5));
  operand address =
      emit_with(code, OP_ADD, 64, emit_with(code, OP_AND, 64, x, 3), REGION + PAGE_BYTES - 2);
  engine_finish(engine, emit_load(code, WORD, address, 0));
  expect_statuses(engine, after_region);
}

static void a_flat_region_has_bounds_on_the_fast_path(void **unused) {
  (void)unused;
  static const int offsets[] = {-1, 0, REGION_BYTES - 4, REGION_BYTES - 3, 1 << 20};
  for (size_t i = 0; i < COUNT_OF(offsets); i++) {
    struct engine *engine = engine_with_region();
    struct emitter *code = &engine->code;
    operand x = engine_begin(engine);
    for (int page = 0; page < REGION_BYTES; page += PAGE_BYTES)
      emit_store(code, WORD, emit_number(code, REGION + page), 0, x);
    emit_store(code, WORD, emit_number(code, REGION + offsets[i]), 0, emit_number(code, 1));
    engine_finish(engine, x);
    assert_int_equal(engine_explore(engine)->findings.count,
                     offsets[i] < 0 || offsets[i] > REGION_BYTES - 4);
    engine_free(engine);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(an_exception_goes_to_the_nearest_handler),
      cmocka_unit_test(what_a_handler_reads_is_live_during_the_call),
      cmocka_unit_test(an_exception_with_no_handler_is_a_finding),
      cmocka_unit_test(a_catchable_fault_is_thrown_on_just_its_inputs),
      cmocka_unit_test(other_faults_stay_findings),
      cmocka_unit_test(a_jump_to_a_function_leaves_no_frame),
      cmocka_unit_test(numbers_point_into_a_flat_region),
      cmocka_unit_test(a_flat_region_has_bounds_on_the_fast_path),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
