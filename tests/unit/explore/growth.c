// A front end that finds its functions and variables only as they run, as one for machine code
// must.
//
// The start function calls the function whose key is the program's number of arguments, through its
// address. Function K adds K to a variable of its own, which starts as K, and returns the sum.
#include "ir/growth.h"
#include "exec/exec.h"
#include "ir/builder/operations.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

enum { KEYS = 3000, SLOTS_PER_KEY = 2 };

struct machine {
  struct program_source source;
  struct program *program;
  unsigned lowerings[KEYS];
  struct pool pool;
  struct counters counters;
  struct solver_options solver_options;
  struct solver *solver;
  struct exec *exec;
  atomic_int stop;
};

static void discover(struct program_source *source, uint32_t key) {
  struct program *program = ((struct machine *)source)->program;
  program_add_function(program, key,
                       (struct function){.name = "found",
                                         .results = program_shape(program, &(uint32_t){32}, 1),
                                         .is_deferred = true});
}

static void lower(struct program_source *source, uint32_t function) {
  struct machine *machine = (struct machine *)source;
  struct program *program = machine->program;
  uint32_t key = program->functions.at[function].key;
  machine->lowerings[key]++;
  assert_true(program_place_global(program, key * SLOTS_PER_KEY, sizeof key, 1, 0));
  VECTOR_LAST(program->globals).bytes = memcpy(xmalloc(sizeof key), &key, sizeof key);
  operand variable = program_constant(program, global_start(&VECTOR_LAST(program->globals)));
  struct emitter emitter = {.program = program};
  emit_open(&emitter, function);
  emit_store(&emitter, 32, variable, 0,
             emit_with(&emitter, OP_ADD, 32, emit_load(&emitter, 32, variable, 0), key));
  emit_return(&emitter, emit_load(&emitter, 32, variable, 0));
  emit_end(&emitter);
  emitter_free(&emitter);
}

static void keep_source(struct program_source *source) { (void)source; }

static void emit_start(struct program *program) {
  struct emitter emitter = {.program = program};
  struct argument parameters[] = {{.width = 64}, {.width = 64}, {.width = 64}};
  program->start = emit_begin(&emitter, "start", parameters, COUNT_OF(parameters), 0);
  operand offset = emit_with(&emitter, OP_MUL, 64, parameters[0].value, FUNCTION_STRIDE);
  struct instruction call = {.op = OP_CALL,
                             .flags = FLAG_INDIRECT,
                             .a = emit_with(&emitter, OP_ADD, 64, offset, function_address(0))};
  operand status = emit_compute(
      &emitter, emit_with_arguments(&emitter, call, program_shape(program, &(uint32_t){32}, 1)));
  emit_builtin(&emitter, "exit", 0, ARGUMENTS({status, 32}, {emit_number(&emitter, 0), 32}));
  emit_unsupported(&emitter, "exit returned");
  emit_end(&emitter);
  emitter_free(&emitter);
}

static struct machine *machine_new(void) {
  static const struct feature *const no_features[] = {NULL};
  struct machine *machine = xcalloc(1, sizeof *machine);
  machine->source =
      (struct program_source){.lower = lower, .discover = discover, .free = keep_source};
  struct program *program = machine->program = program_new(terms_new());
  program->pointer_bytes = 8;
  program->key_limit = KEYS;
  program->static_slots = KEYS * SLOTS_PER_KEY;
  emit_start(program);
  program_set_source(program, &machine->source);
  machine->solver_options.stop = &machine->stop;
  machine->solver =
      solver_new(program->terms, &machine->pool, &machine->counters, &machine->solver_options);
  machine->exec = exec_new(program, machine->solver, &machine->pool, &machine->counters,
                           &(struct exec_options){.features = no_features, .stop = &machine->stop},
                           &(struct exec_hooks){0});
  return machine;
}

static void machine_free(struct machine *machine) {
  struct terms *terms = machine->program->terms;
  exec_free(machine->exec);
  solver_free(machine->solver);
  pool_drain(&machine->pool);
  program_free(machine->program);
  terms_free(terms);
  free(machine);
}

static struct state *start(struct machine *machine, uint32_t key) {
  struct state *state = exec_start(machine->exec, &(string_vector){0});
  state_thread(state)->frame->registers[0] = value_word(key);
  return state;
}

static void finish(struct machine *machine, struct state *state, uint32_t key) {
  exec_run(machine->exec, state, 100, &(state_vector){0});
  assert_int_equal(state->ending, ENDING_EXIT);
  assert_int_equal(term_constant_value(machine->program->terms, state->exit_status), 2 * key);
  exec_release(machine->exec, state);
}

static void only_what_is_called_is_lowered(void **unused) {
  (void)unused;
  struct machine *machine = machine_new();
  for (unsigned round = 0; round < 2; round++)
    for (uint32_t key = 7; key < KEYS; key += 7)
      finish(machine, start(machine, key), key);
  for (uint32_t key = 1; key < KEYS; key++)
    assert_int_equal(machine->lowerings[key], key % 7 == 0);
  machine_free(machine);
}

static void older_states_go_on_and_gain_the_variables(void **unused) {
  (void)unused;
  struct machine *machine = machine_new();
  const struct program before = *machine->program;
  struct state *waiting[] = {start(machine, 1), start(machine, KEYS - 1)};
  for (uint32_t key = KEYS - 1; key; key--)
    finish(machine, start(machine, key), key);
  assert_ptr_equal(machine->program->code.at, before.code.at);
  assert_ptr_equal(machine->program->functions.at, before.functions.at);
  assert_ptr_equal(machine->program->constants.at, before.constants.at);
  finish(machine, waiting[0], 1);
  finish(machine, waiting[1], KEYS - 1);
  machine_free(machine);
}

static void names_hold_in_any_order(void **unused) {
  (void)unused;
  struct machine *first = machine_new(), *second = machine_new();
  for (uint32_t key = 1; key < 20; key++)
    finish(first, start(first, key), key);
  finish(second, start(second, 99), 99);
  for (uint32_t i = (uint32_t)first->program->code.count; --i;) {
    byte_vector name = {0};
    instruction_put(first->program, i, &name);
    struct wire wire = wire_of(&name);
    uint32_t same = instruction_get(second->program, &wire);
    const struct function *own = program_function_of(first->program, i);
    const struct function *other = program_function_of(second->program, same);
    assert_false(wire.failed);
    assert_int_equal(function_key(first->program, own), function_key(second->program, other));
    assert_int_equal(i - own->entry, same - other->entry);
    VECTOR_FREE(name);
  }
  finish(second, start(second, 5), 5);
  machine_free(first);
  machine_free(second);
}

static void a_name_that_is_no_instructions_is_damage(void **unused) {
  (void)unused;
  struct machine *machine = machine_new();
  static const uint64_t names[][2] = {{KEYS + 1, 0}, {UINT64_MAX, 0}, {1, 1000}, {5, 1000}};
  for (size_t i = 0; i < COUNT_OF(names); i++) {
    byte_vector name = {0};
    wire_put(&name, names[i][0]);
    wire_put(&name, names[i][1]);
    struct wire wire = wire_of(&name);
    instruction_get(machine->program, &wire);
    assert_true(wire.failed);
    VECTOR_FREE(name);
  }
  machine_free(machine);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(only_what_is_called_is_lowered),
      cmocka_unit_test(older_states_go_on_and_gain_the_variables),
      cmocka_unit_test(names_hold_in_any_order),
      cmocka_unit_test(a_name_that_is_no_instructions_is_damage),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
