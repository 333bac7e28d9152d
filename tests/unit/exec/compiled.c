// Random functions of every operation and width give the same compiled as interpreted.
#include "support_engine.h"

#include "base/random.h"

enum { PROGRAMS = 100, STEPS = 60, CALLS = 48, VARIABLES = 18, BYTES = 40 };

struct maker {
  struct emitter *code;
  struct random random;
  VECTOR(struct argument) values;
  operand variables[VARIABLES]; // of 64 bits
  operand objects[2];           // a variable and a local
};

static uint64_t below(struct maker *maker, uint64_t limit) {
  return random_below(&maker->random, limit);
}

static unsigned any_width(struct maker *maker) {
  static const unsigned common[] = {1, 8, 16, 32, 32, 64, 64};
  return below(maker, 6) ? common[below(maker, COUNT_OF(common))] : 1 + (unsigned)below(maker, 64);
}

// Often near a power of two, or near its negation.
static uint64_t any_number(struct maker *maker) {
  uint64_t near = (UINT64_C(1) << below(maker, 64)) + below(maker, 3) - 1;
  uint64_t numbers[] = {below(maker, 12), near, -near,
                        below(maker, UINT64_MAX) >> below(maker, 64)};
  return numbers[below(maker, COUNT_OF(numbers))];
}

static operand any_value(struct maker *maker, unsigned width) {
  struct argument value =
      maker->values.at[maker->values.count - 1 - below(maker, min_u64(maker->values.count, 8))];
  if (!below(maker, 4))
    return emit_number(maker->code, any_number(maker) & width_mask(width));
  if (!below(maker, 3))
    value = (struct argument){maker->variables[below(maker, VARIABLES)], 64};
  return emit_resize(maker->code, value.value, value.width, width, below(maker, 2));
}

static struct argument any_integer_operation(struct maker *maker) {
  struct emitter *code = maker->code;
  enum opcode op = OP_ADD + below(maker, OP_TRAILING_ZEROS + 1 - OP_ADD);
  unsigned width = (unsigned)max_u64(any_width(maker), 2);
  operand a = any_value(maker, width), b = any_value(maker, width);
  if (op >= OP_UDIV && op <= OP_SREM) // neither by 0, nor of the least number by -1
    b = emit_select(code, width,
                    emit_with(code, OP_ULT, width, emit_with(code, OP_ADD, width, b, 1), 2),
                    emit_number(code, 1), b);
  if (op >= OP_SHL && op <= OP_ASHR)
    b = emit_with(code, OP_UREM, width, b, width);
  return (struct argument){emit_binary(code, op, width, a, b),
                           op >= OP_EQ && op <= OP_SLE ? 1 : width};
}

static struct argument any_term(struct maker *maker) {
  static const enum term_op ops[] = {TERM_FADD,
                                     TERM_FSUB,
                                     TERM_FMUL,
                                     TERM_FDIV,
                                     TERM_FSQRT,
                                     TERM_FEQ,
                                     TERM_FLT,
                                     TERM_FLOAT_TO_FLOAT,
                                     TERM_FLOAT_TO_SIGNED,
                                     TERM_SIGNED_TO_FLOAT,
                                     TERM_UNSIGNED_TO_FLOAT,
                                     TERM_SADD_OVERFLOWS,
                                     TERM_SSUB_OVERFLOWS,
                                     TERM_SMUL_OVERFLOWS,
                                     TERM_UMUL_OVERFLOWS};
  size_t index = below(maker, COUNT_OF(ops));
  enum term_op op = ops[index];
  unsigned from = index >= 9 ? any_width(maker) : 32U << below(maker, 2);
  unsigned to = op >= TERM_EQ && op <= TERM_FLT ? 1
                : op < TERM_FLOAT_TO_FLOAT      ? from
                : op == TERM_FLOAT_TO_SIGNED    ? any_width(maker)
                                                : 32U << below(maker, 2);
  operand a = any_value(maker, from);
  return (struct argument){
      emit_term(maker->code, op, from, to, a, op < TERM_NOT ? any_value(maker, from) : a), to};
}

static struct argument any_access(struct maker *maker) {
  unsigned width = 8U << below(maker, 4);
  operand object = maker->objects[below(maker, 2)];
  if (below(maker, 2))
    emit_store(maker->code, width, object, below(maker, BYTES - 7), any_value(maker, width));
  return (struct argument){emit_load(maker->code, width, object, below(maker, BYTES - 7)), width};
}

static void add_steps(struct maker *maker, unsigned steps);

// What is computed inside is of no use outside, but for the variables.
static void add_inner_steps(struct maker *maker, unsigned steps) {
  size_t count = maker->values.count;
  add_steps(maker, steps);
  maker->values.count = count;
}

static void add_control(struct maker *maker, unsigned steps) {
  struct emitter *code = maker->code;
  label inside = emit_label(code), other = emit_label(code), end = emit_label(code);
  unsigned width = any_width(maker), kind = (unsigned)below(maker, 3);
  operand turns = emit_register(code), a = any_value(maker, width), b = any_value(maker, width);
  struct switch_case cases[7];
  for (uint64_t i = 0, spacing = 1 + below(maker, 40); i < COUNT_OF(cases); i++)
    cases[i] = (struct switch_case){i * spacing, below(maker, 2) ? inside : end};
  emit_move(code, 32, turns, emit_number(code, kind ? 0 : 2));
  if (kind == 1)
    emit_switch(code, 8, emit_resize(code, a, width, 8, false), cases,
                1 + below(maker, COUNT_OF(cases)), other);
  else
    emit_branch(code, OP_BRANCH_EQ + below(maker, 3), width, a, b, inside, other);
  emit_place(code, other);
  add_inner_steps(maker, steps / 2);
  emit_place(code, inside); // so a loop has two ways in
  add_inner_steps(maker, steps / 2);
  emit_into(code, OP_SUB, 32, turns, turns, emit_number(code, 1));
  emit_branch(code, OP_BRANCH_SLT, 32, emit_number(code, 0), turns,
              below(maker, 2) ? inside : other, end);
  emit_place(code, end);
}

static void add_steps(struct maker *maker, unsigned steps) {
  for (unsigned i = 0; i < steps; i++) {
    uint64_t kind = below(maker, 16);
    unsigned width = any_width(maker);
    struct argument value = kind < 9    ? any_integer_operation(maker)
                            : kind < 12 ? any_term(maker)
                                        : any_access(maker);
    if (kind == 0)
      value = (struct argument){emit_select(maker->code, width, any_value(maker, 1),
                                            any_value(maker, width), any_value(maker, width)),
                                width};
    VECTOR_PUSH(maker->values, value);
    operand variable = maker->variables[below(maker, VARIABLES)];
    emit_into(maker->code, OP_XOR, 64, variable, maker->variables[below(maker, VARIABLES)],
              emit_resize(maker->code, value.value, value.width, 64, false));
    if (!below(maker, 12))
      add_control(maker, steps / 4);
  }
}

static uint32_t add_function(struct maker *maker) {
  struct emitter *code = maker->code;
  struct argument parameters[] = {{0, 64}, {0, 64}};
  uint32_t function = emit_begin(code, "random", parameters, COUNT_OF(parameters), 64);
  VECTOR_PUSH(maker->values, parameters[0]);
  VECTOR_PUSH(maker->values, parameters[1]);
  maker->objects[0] = emit_global(code, "", BYTES, NULL);
  maker->objects[1] = emit_compute(
      code,
      (struct instruction){.op = OP_ALLOCA, .width = 64, .a = emit_number(code, BYTES), .c = 8});
  for (unsigned offset = 0; offset < BYTES; offset += 8)
    emit_store(code, 64, maker->objects[1], offset, parameters[offset / 8 % 2].value);
  for (unsigned i = 0; i < VARIABLES; i++)
    maker->variables[i] =
        emit_with(code, i % 3 ? OP_LSHR : OP_MUL, 64, parameters[i % 2].value, below(maker, 64));
  add_steps(maker, STEPS);
  operand sum = emit_number(code, 0);
  for (unsigned i = 0; i < VARIABLES; i++)
    sum = emit_binary(code, OP_ADD, 64, emit_with(code, OP_MUL, 64, sum, 31), maker->variables[i]);
  emit_return(code, sum);
  emit_end(code);
  return function;
}

struct outcome {
  uint64_t status, instructions, compiled_instructions;
};

static struct outcome run_program(uint64_t seed, enum compilation compilation) {
  struct engine *engine = engine_new(8, FORK_AT_ONCE);
  struct emitter *code = &engine->code;
  struct maker maker = {.code = code, .random = {seed}};
  uint32_t function = add_function(&maker);
  engine->input = 0;
  engine->options.compilation = compilation;
  engine_begin(engine);
  operand sum = emit_number(code, seed);
  for (unsigned i = 0; i < CALLS; i++)
    sum = emit_binary(code, OP_ADD, 64, sum,
                      emit_call(code, function,
                                ARGUMENTS({i % 2 ? sum : emit_number(code, any_number(&maker)), 64},
                                          {emit_number(code, any_number(&maker)), 64})));
  engine_finish(engine,
                emit_resize(code, emit_with(code, OP_UREM, 64, sum, UINT32_MAX), 64, WORD, false));
  struct state *state = engine_start(engine);
  while (!state->ending)
    exec_run(engine->exec, state, 5000, &(state_vector){0});
  assert_int_equal(state->ending, ENDING_EXIT);
  struct outcome outcome = {term_constant_value(engine->exec->terms, state->exit_status),
                            engine->counters.instructions, engine->counters.compiled_instructions};
  exec_release(engine->exec, state);
  engine_free(engine);
  VECTOR_FREE(maker.values);
  return outcome;
}

static void results_and_counts_are_the_same(void **unused) {
  (void)unused;
  uint64_t all = 0, compiled = 0;
  const char *count = getenv("PROGRAMS");
  for (uint64_t seed = 1; seed <= (count ? strtoull(count, NULL, 10) : PROGRAMS); seed++) {
    struct outcome expected = run_program(seed, COMPILE_NOTHING),
                   found = run_program(seed, COMPILE_EVERYTHING);
    if (expected.status != found.status || expected.instructions != found.instructions)
      fail_msg("seed %lu", seed);
    all += found.instructions;
    compiled += found.compiled_instructions;
  }
  assert_true(compiled > all / 2);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(results_and_counts_are_the_same)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
