// Each check, on a program that is wrong for a known range of its inputs and nearly so for others.
#include "ir/checks.h"
#include "exec/memory/allocate.h"
#include "support_engine.h"

struct writer {
  struct engine *engine;
  struct emitter *code;
  operand x;
  uint32_t leaky_function; // it returns the address of its local
};

static operand number(struct writer *w, uint64_t value) { return emit_number(w->code, value); }

static operand block(struct writer *w, uint64_t size) {
  return heap_block(w->engine, number(w, size), ALLOCATE_ZEROED);
}

static operand local(struct writer *w, uint64_t size) {
  return emit_compute(w->code, (struct instruction){.op = OP_ALLOCA,
                                                    .width = w->engine->pointer_width,
                                                    .a = number(w, size),
                                                    .c = 1});
}

static operand at(struct writer *w, operand pointer, operand offset) {
  return emit_element(w->code, pointer, offset, 1);
}

static operand x_minus(struct writer *w, uint64_t value) {
  return emit_with(w->code, OP_SUB, WORD, w->x, value);
}
static operand x_as(struct writer *w, unsigned width) {
  return emit_resize(w->code, w->x, WORD, width, false);
}
static label if_x_is(struct writer *w, uint64_t value) {
  return emit_if(w->code, OP_BRANCH_EQ, WORD, w->x, value);
}
static void write_byte(struct writer *w, operand pointer) {
  emit_store(w->code, 8, pointer, 0, number(w, 1));
}

// x == value ? a : b
static operand pointer_by_x(struct writer *w, uint64_t value, operand a, operand b) {
  return emit_compute(w->code,
                      (struct instruction){.op = OP_SELECT,
                                           .flags = FLAG_POINTER,
                                           .width = w->engine->pointer_width,
                                           .a = a,
                                           .b = b,
                                           .c = emit_with(w->code, OP_EQ, WORD, w->x, value)});
}

static operand checked(struct writer *w, enum opcode op, unsigned width, operand a, operand b,
                       unsigned flags) {
  return emit_compute(w->code,
                      (struct instruction){
                          .op = op, .flags = FLAG_CHECKED | flags, .width = width, .a = a, .b = b});
}

static void branch_on_zero(struct writer *w, unsigned width, operand value) {
  label end = emit_if(w->code, OP_BRANCH_EQ, width, value, 0);
  x_minus(w, 1);
  emit_place(w->code, end);
}

static void end_scope_of(struct writer *w, operand pointer) {
  emit(w->code, (struct instruction){.op = OP_SCOPE_END, .a = pointer});
}

// A register of a running function would keep its block from being a leak.
static void forget(struct writer *w, operand pointer) {
  emit_move(w->code, w->engine->pointer_width, pointer, number(w, 0));
}

// Bounds. The first access to an object opens a window on it, for the second to go through.

static void read_past_a_block(struct writer *w) {
  operand pointer = block(w, 200);
  write_byte(w, pointer);
  emit_load(w->code, WORD, at(w, pointer, w->x), 0);
}

static void write_before_a_local(struct writer *w) {
  operand pointer = local(w, 300);
  write_byte(w, pointer);
  write_byte(w, at(w, pointer, x_minus(w, 3)));
}

static void write_past_a_global(struct writer *w) {
  operand pointer = emit_global(w->code, "", PAGE_BYTES + 10, NULL);
  emit_store(w->code, 8, pointer, PAGE_BYTES, number(w, 1));
  emit_store(w->code, 64, at(w, pointer, w->x), 4, number(w, 1));
}

static void block_of_symbolic_size(struct writer *w) {
  write_byte(w, at(w, heap_block(w->engine, w->x, 0), number(w, 9)));
}

static void pointer_from_a_table(struct writer *w) {
  unsigned width = w->engine->pointer_width;
  operand table = local(w, 16);
  emit_store(w->code, width, table, 0, local(w, 7));
  emit_store(w->code, width, table, 8, local(w, 6));
  operand entry = emit_element(w->code, table, emit_with(w->code, OP_LSHR, WORD, w->x, 7), 8);
  write_byte(w, at(w, emit_load(w->code, width, entry, 0), number(w, 6)));
}

static void fill_too_much(struct writer *w) { fill_bytes(w->engine, local(w, 100), 0, w->x); }
static void copy_too_much(struct writer *w) {
  copy_bytes(w->engine, local(w, INPUTS), block(w, 50), w->x);
}

static void index_past_a_member(struct writer *w) {
  emit(w->code, (struct instruction){.op = OP_CHECK,
                                     .flags = FLAG_CHECKED,
                                     .width = WORD,
                                     .a = w->x,
                                     .b = number(w, 10),
                                     .c = CHECK_MEMBER_INDEX});
}

static void write_through_null(struct writer *w) {
  write_byte(w, pointer_by_x(w, 77, number(w, 0), local(w, 1)));
}

static void write_to_a_constant(struct writer *w) {
  operand constant = emit_text(w->code, "text");
  VECTOR_LAST(w->code->program->globals).read_only = true;
  emit_load(w->code, 8, constant, 0);
  write_byte(w, pointer_by_x(w, 200, constant, local(w, 1)));
}

// Lifetimes and frees.

static operand maybe_freed(struct writer *w) {
  operand pointer = block(w, 8);
  write_byte(w, pointer);
  label end = if_x_is(w, 42);
  free_block(w->engine, pointer);
  emit_place(w->code, end);
  return pointer;
}

static void use_after_free(struct writer *w) { emit_load(w->code, 8, maybe_freed(w), 0); }
static void free_twice(struct writer *w) { free_block(w->engine, maybe_freed(w)); }

static operand maybe_out_of_scope(struct writer *w) {
  operand pointer = local(w, 8);
  write_byte(w, pointer);
  label end = if_x_is(w, 42);
  end_scope_of(w, pointer);
  emit_place(w->code, end);
  return pointer;
}

static void use_after_scope(struct writer *w) { write_byte(w, maybe_out_of_scope(w)); }

static void use_after_the_slot_is_reused(struct writer *w) {
  operand pointer = maybe_out_of_scope(w);
  for (int i = 0; i < 300; i++) { // once round the stack's slots
    operand other = local(w, 8);
    if (i < 250)
      end_scope_of(w, other);
  }
  write_byte(w, pointer);
}

static void use_after_return(struct writer *w) {
  operand dangling = emit_call(w->code, w->leaky_function, NULL, 0);
  write_byte(w, pointer_by_x(w, 0, dangling, local(w, 1)));
}

static void free_the_middle(struct writer *w) {
  free_block(w->engine, at(w, block(w, 8), emit_with(w->code, OP_LSHR, WORD, w->x, 7)));
}
static void free_a_local(struct writer *w) {
  free_block(w->engine, pointer_by_x(w, 9, local(w, 1), number(w, 0)));
}

// Arithmetic.

static void divide_by_zero(struct writer *w) {
  checked(w, OP_UDIV, WORD, number(w, 100), x_minus(w, 5), 0);
}
static void remainder_by_zero(struct writer *w) {
  checked(w, OP_SREM, WORD, w->x, x_minus(w, 255), 0);
}

static void divide_the_least_by_minus_one(struct writer *w) {
  operand dividend = emit_with(w->code, OP_SHL, WORD, w->x, 24), minus_one = number(w, UINT32_MAX);
  checked(w, OP_UDIV, WORD, emit_with(w->code, OP_XOR, WORD, dividend, 1 << 24), minus_one, 0);
  checked(w, OP_SDIV, WORD, dividend, minus_one, 0);
}

static void add_8_bits(struct writer *w) { checked(w, OP_ADD, 8, x_as(w, 8), number(w, 100), 0); }
static void add_64_bits(struct writer *w) {
  checked(w, OP_ADD, 64, x_as(w, 64), number(w, INT64_MAX - 200), 0);
}

static void subtract(struct writer *w) {
  emit_binary(w->code, OP_SUB, WORD, number(w, 0x80000000), w->x); // it may wrap
  checked(w, OP_SUB, WORD, number(w, 0x80000000 + 30), w->x, 0);
}

static void multiply(struct writer *w) {
  checked(w, OP_MUL, WORD, w->x, number(w, INT32_MAX / 99), 0);
}

static void use_an_overflow_that_was_speculated(struct writer *w) {
  operand sum = checked(w, OP_ADD, WORD, w->x, number(w, INT32_MAX - 100), FLAG_POISON);
  label end = emit_if(w->code, OP_BRANCH_ULT, WORD, w->x, 150);
  branch_on_zero(w, WORD, sum);
  emit_place(w->code, end);
}

static void shift_too_far(struct writer *w) { checked(w, OP_LSHR, WORD, number(w, 1), w->x, 0); }
static void shift_by_a_negative(struct writer *w) {
  checked(w, OP_ASHR, WORD, w->x,
          emit_with(w->code, OP_SUB, WORD, emit_with(w->code, OP_LSHR, WORD, w->x, 3), 1), 0);
}

static void shift_into_the_sign(struct writer *w) {
  checked(w, OP_SHL, WORD, w->x, number(w, 30), 0); // unsigned
  checked(w, OP_SHL, WORD, w->x, number(w, 25), FLAG_SIGNED);
}

// Unset bits.

static void branch_on_an_unset_byte(struct writer *w) {
  operand pointer = local(w, INPUTS), copy = local(w, INPUTS);
  fill_bytes(w->engine, pointer, 0, number(w, 250));
  copy_bytes(w->engine, copy, pointer, number(w, INPUTS));
  branch_on_zero(w, 8, emit_load(w->code, 8, at(w, copy, w->x), 0));
}

static void branch_on_one_unset_bit(struct writer *w) {
  operand unset = emit_load(w->code, WORD, local(w, 4), 0);
  branch_on_zero(
      w, WORD,
      emit_binary(w->code, OP_AND, WORD, emit_with(w->code, OP_AND, WORD, unset, 0x80), w->x));
}

static void branch_past_a_symbolic_fill(struct writer *w) {
  operand pointer = heap_block(w->engine, number(w, INPUTS), 0);
  fill_bytes(w->engine, pointer, 1, w->x);
  branch_on_zero(w, 8, emit_load(w->code, 8, pointer, 20));
}

// An unset byte reads as 0, but that is no division by zero.
static void divide_by_an_unset_byte(struct writer *w) {
  operand pointer = local(w, INPUTS);
  fill_bytes(w->engine, pointer, 1, number(w, 255));
  checked(w, OP_UDIV, 8, x_as(w, 8), emit_load(w->code, 8, at(w, pointer, w->x), 0), 0);
}

// Leaks.

static void forget_to_free(struct writer *w) {
  operand pointer = block(w, 8);
  label end = emit_unless(w->code, OP_BRANCH_EQ, WORD, w->x, 3);
  free_block(w->engine, pointer);
  emit_place(w->code, end);
  forget(w, pointer);
}

// The global leads to the middle of one block, and that block and another to each other.
static void overwrite_the_root_of_a_cycle(struct writer *w) {
  unsigned width = w->engine->pointer_width;
  operand root = emit_global(w->code, "", 8, NULL), first = block(w, 16), second = block(w, 8);
  operand middle = at(w, first, number(w, 8));
  emit_store(w->code, width, root, 0, middle);
  emit_store(w->code, width, first, 0, second);
  emit_store(w->code, width, second, 0, first);
  label end = if_x_is(w, 3);
  emit_store(w->code, width, root, 0, number(w, 0));
  emit_place(w->code, end);
  forget(w, first);
  forget(w, second);
  forget(w, middle);
}

struct example {
  const char *name;
  void (*write)(struct writer *w);
  enum finding_kind kind;
  enum { GOES_ON, ENDS } path;
  int first, last; // of the inputs for which it is wrong
};

#define EXAMPLE(write, kind, ...) {#write, write, FINDING_##kind, __VA_ARGS__}

static const struct example examples[] = {
    EXAMPLE(read_past_a_block, OUT_OF_BOUNDS, ENDS, 197, 255),
    EXAMPLE(write_before_a_local, OUT_OF_BOUNDS, ENDS, 0, 2),
    EXAMPLE(write_past_a_global, OUT_OF_BOUNDS, ENDS, 255, 255),
    EXAMPLE(block_of_symbolic_size, OUT_OF_BOUNDS, ENDS, 0, 9),
    EXAMPLE(pointer_from_a_table, OUT_OF_BOUNDS, ENDS, 128, 255),
    EXAMPLE(fill_too_much, OUT_OF_BOUNDS, ENDS, 101, 255),
    EXAMPLE(copy_too_much, OUT_OF_BOUNDS, ENDS, 51, 255),
    EXAMPLE(index_past_a_member, OUT_OF_BOUNDS, ENDS, 10, 255),
    EXAMPLE(write_through_null, NULL_DEREFERENCE, ENDS, 77, 77),
    EXAMPLE(write_to_a_constant, READ_ONLY_WRITE, ENDS, 200, 200),
    EXAMPLE(use_after_free, USE_AFTER_FREE, ENDS, 42, 42),
    EXAMPLE(use_after_scope, USE_AFTER_RETURN, ENDS, 42, 42),
    EXAMPLE(use_after_the_slot_is_reused, USE_AFTER_RETURN, ENDS, 42, 42),
    EXAMPLE(use_after_return, USE_AFTER_RETURN, ENDS, 0, 0),
    EXAMPLE(free_twice, DOUBLE_FREE, ENDS, 42, 42),
    EXAMPLE(free_the_middle, INVALID_FREE, ENDS, 128, 255),
    EXAMPLE(free_a_local, INVALID_FREE, ENDS, 9, 9),
    EXAMPLE(divide_by_zero, DIVISION_BY_ZERO, ENDS, 5, 5),
    EXAMPLE(remainder_by_zero, DIVISION_BY_ZERO, ENDS, 255, 255),
    EXAMPLE(divide_the_least_by_minus_one, SIGNED_OVERFLOW, ENDS, 128, 128),
    EXAMPLE(add_8_bits, SIGNED_OVERFLOW, GOES_ON, 28, 127),
    EXAMPLE(add_64_bits, SIGNED_OVERFLOW, GOES_ON, 201, 255),
    EXAMPLE(subtract, SIGNED_OVERFLOW, GOES_ON, 31, 255),
    EXAMPLE(multiply, SIGNED_OVERFLOW, GOES_ON, 100, 255),
    EXAMPLE(use_an_overflow_that_was_speculated, SIGNED_OVERFLOW, GOES_ON, 101, 149),
    EXAMPLE(shift_too_far, INVALID_SHIFT, GOES_ON, 32, 255),
    EXAMPLE(shift_by_a_negative, INVALID_SHIFT, GOES_ON, 0, 7),
    EXAMPLE(shift_into_the_sign, SIGNED_OVERFLOW, GOES_ON, 64, 255),
    EXAMPLE(branch_on_an_unset_byte, UNINITIALISED_READ, GOES_ON, 250, 255),
    EXAMPLE(branch_on_one_unset_bit, UNINITIALISED_READ, GOES_ON, 128, 255),
    EXAMPLE(branch_past_a_symbolic_fill, UNINITIALISED_READ, GOES_ON, 0, 20),
    EXAMPLE(divide_by_an_unset_byte, UNINITIALISED_READ, ENDS, 255, 255),
    EXAMPLE(forget_to_free, MEMORY_LEAK, GOES_ON, 3, 3),
    EXAMPLE(overwrite_the_root_of_a_cycle, MEMORY_LEAK, GOES_ON, 3, 3),
};

static struct engine *write_example(const struct example *example, unsigned pointer_bytes,
                                    enum forking forking) {
  struct engine *engine = engine_new(pointer_bytes, forking);
  struct writer writer = {.engine = engine, .code = &engine->code};
  writer.leaky_function = emit_begin(writer.code, "leaky", NULL, 0, engine->pointer_width);
  emit_return(writer.code, local(&writer, 1));
  emit_end(writer.code);
  writer.x = engine_begin(engine);
  example->write(&writer);
  engine_finish(engine, number(&writer, 0));
  return engine;
}

static bool is_wrong(const struct example *example, int x) {
  return x >= example->first && x <= example->last;
}

// There is a finding exactly if an input that the engine may use is wrong, and every witness is.
static void assert_findings(struct engine *engine, const struct example *example) {
  const struct results *results = engine_explore(engine);
  bool can_go_wrong = false;
  for (int x = 0; x < INPUTS; x++) {
    bool is_used = engine->input == SYMBOLIC ? !engine->excluded[x] : x == engine->input;
    can_go_wrong |= is_used && is_wrong(example, x);
    assert_int_equal(results->exits[x],
                     is_used && !(example->path == ENDS && is_wrong(example, x)));
  }
  assert_int_equal(results->findings.count != 0, can_go_wrong);
  assert_int_equal(results->losses, 0);
  VECTOR_EACH (finding, results->findings) {
    assert_int_equal(finding->kind, example->kind);
    assert_in_range(finding->witness, example->first, example->last);
    assert_false(engine->input == SYMBOLIC && engine->excluded[finding->witness]);
  }
}

static void is_found_exactly_where_it_is_wrong(void **state) {
  const struct example *example = *state;
  for (int variant = 0; variant < 3; variant++) {
    struct engine *engine = write_example(example, variant == 1 ? 4 : 8,
                                          variant == 2 ? FORK_WHEN_PICKED : FORK_AT_ONCE);
    assert_findings(engine, example);
    // With only the near misses, and then with one wrong input among them.
    const int spared[] = {-1, example->first, example->last};
    for (size_t i = 0; i < COUNT_OF(spared); i++) {
      for (int x = 0; x < INPUTS; x++)
        engine->excluded[x] = is_wrong(example, x) && x != spared[i];
      assert_findings(engine, example);
    }
    for (engine->input = 0; engine->input < INPUTS; engine->input++)
      assert_findings(engine, example);
    engine_free(engine);
  }
}

int main(void) {
  struct CMUnitTest tests[COUNT_OF(examples)];
  for (size_t i = 0; i < COUNT_OF(examples); i++)
    tests[i] = (struct CMUnitTest){examples[i].name, is_found_exactly_where_it_is_wrong,
                                   .initial_state = (void *)&examples[i]};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
