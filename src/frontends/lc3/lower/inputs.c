// The inputs, their constraints, and the order in which one is smaller than another.
//
// Variables count in the order that they were declared. Numbers go 0, 1, -1, 2, -2; a string is
// first as short as it can be; and characters go from 'A' up, and then from the lowest.
#include "frontends/lc3/lower/lowering.h"

enum { FIRST_PRINTABLE = 0x20, LAST_PRINTABLE = 0x7E, ORDER_BYTES = 2 };

void lower_input_globals(struct machine *machine, u32_vector *globals) {
  VECTOR_EACH (variable, machine->task->variables) {
    unsigned grain = lc3_variable_grain(variable);
    char *layout = lc3_variable_layout(variable);
    VECTOR_PUSH(*globals, emit_global(machine->emitter, layout, variable->count * grain, NULL));
    free(layout);
    machine->order_bytes += ORDER_BYTES * (variable->count + (variable->shape == SHAPE_STRING));
    if (variable->shape == SHAPE_KEYS)
      machine->keys = VECTOR_LAST(*globals);
  }
  machine->order = emit_global(machine->emitter, "", machine->order_bytes + ORDER_BYTES, NULL);
}

static operand load_word(struct machine *machine, const u32_vector *globals, size_t number,
                         uint32_t index) {
  unsigned grain = lc3_variable_grain(&machine->task->variables.at[number]);
  return emit_resize(machine->emitter,
                     emit_load(machine->emitter, 8 * grain, globals->at[number], index * grain),
                     8 * grain, 16, false);
}

static void require(struct emitter *emitter, operand condition) {
  emit_builtin(emitter, "assume", 0, ARGUMENTS({condition, 1}));
}

static operand is_allowed(struct emitter *emitter, const struct lc3_variable *variable,
                          uint32_t index, operand character) {
  if (variable->shape != SHAPE_KEYS && index == variable->count - 1)
    return emit_with(emitter, OP_EQ, 8, character, 0);
  operand printable =
      emit_with(emitter, OP_ULE, 8, emit_with(emitter, OP_SUB, 8, character, FIRST_PRINTABLE),
                LAST_PRINTABLE - FIRST_PRINTABLE);
  if (variable->shape == SHAPE_FIXED_STRING)
    return printable;
  uint64_t ending = variable->shape == SHAPE_KEYS ? '\n' : 0;
  return emit_binary(emitter, OP_OR, 1, printable, emit_with(emitter, OP_EQ, 8, character, ending));
}

static operand rank_of_character(struct emitter *emitter, operand character) {
  operand place = emit_resize(emitter, emit_with(emitter, OP_SUB, 8, character, 'A'), 8, 16, false);
  place = emit_with(emitter, OP_ADD, 16, place, 1);
  operand zero = emit_number(emitter, 0);
  return emit_select(emitter, 16, emit_with(emitter, OP_EQ, 8, character, 0), zero, place);
}

static operand rank_of_number(struct emitter *emitter, operand number) {
  operand negated = emit_binary(emitter, OP_SUB, 16, emit_number(emitter, 0), number);
  return emit_binary(emitter, OP_XOR, 16, emit_with(emitter, OP_SHL, 16, negated, 1),
                     emit_with(emitter, OP_ASHR, 16, negated, 15));
}

static void lower_variable(struct machine *machine, const struct lc3_variable *variable,
                           operand global, uint32_t *order) {
  struct emitter *emitter = machine->emitter;
  unsigned grain = lc3_variable_grain(variable);
  emit_builtin(emitter, "make_symbolic", 0,
               ARGUMENTS({global, 64}, {emit_number(emitter, variable->count * grain), 64},
                         {emit_text(emitter, variable->name), 64}));
  operand length = emit_register(emitter);
  emit_move(emitter, 16, length, emit_number(emitter, 0));
  uint32_t first = *order + (variable->shape == SHAPE_STRING ? ORDER_BYTES : 0);
  uint32_t temporaries = emitter->next_register;
  for (uint32_t i = variable->count; i--; emitter->next_register = temporaries) {
    operand value = emit_load(emitter, 8 * grain, global, i * grain);
    if (grain == 1)
      require(emitter, is_allowed(emitter, variable, i, value));
    emit_store(emitter, 16, machine->order, first + i * ORDER_BYTES,
               grain == 1 ? rank_of_character(emitter, value) : rank_of_number(emitter, value));
    if (variable->shape == SHAPE_STRING)
      emit_move(emitter, 16, length,
                emit_select(emitter, 16, emit_with(emitter, OP_EQ, 8, value, 0),
                            emit_number(emitter, i), length));
  }
  if (variable->shape == SHAPE_STRING)
    emit_store(emitter, 16, machine->order, *order, length);
  *order = first + variable->count * ORDER_BYTES;
}

static operand lower_comparison(struct machine *machine, const u32_vector *globals,
                                const struct lc3_comparison *comparison) {
  static const enum opcode opcodes[] = {OP_EQ, OP_NE, OP_SLT, OP_SLE, OP_SLT, OP_SLE};
  operand word = load_word(machine, globals, comparison->variable, comparison->index);
  operand bound = emit_number(machine->emitter, comparison->value);
  bool is_turned = comparison->relation >= IS_GREATER;
  return emit_binary(machine->emitter, opcodes[comparison->relation], 16, is_turned ? bound : word,
                     is_turned ? word : bound);
}

static void lower_constraints(struct machine *machine, const u32_vector *globals) {
  struct emitter *emitter = machine->emitter;
  operand any = emit_register(emitter), all = emit_register(emitter);
  uint32_t temporaries = emitter->next_register;
  int join = JOIN_END;
  VECTOR_EACH (comparison, machine->task->comparisons) {
    if (join == JOIN_END)
      emit_move(emitter, 1, any, emit_number(emitter, 0));
    if (join != JOIN_AND)
      emit_move(emitter, 1, all, emit_number(emitter, 1));
    emit_into(emitter, OP_AND, 1, all, all, lower_comparison(machine, globals, comparison));
    join = (int)comparison->join;
    if (join != JOIN_AND)
      emit_into(emitter, OP_OR, 1, any, any, all);
    if (join == JOIN_END)
      require(emitter, any);
    emitter->next_register = temporaries;
  }
}

void lower_inputs(struct machine *machine, const u32_vector *globals) {
  uint32_t order = 0, temporaries = machine->emitter->next_register;
  for (size_t i = 0; i < globals->count; i++) {
    lower_variable(machine, &machine->task->variables.at[i], globals->at[i], &order);
    machine->emitter->next_register = temporaries;
  }
  lower_constraints(machine, globals);
  machine->emitter->next_register = temporaries;
}

void lower_input_copies(struct machine *machine, const u32_vector *globals) {
  uint32_t temporaries = machine->emitter->next_register;
  for (size_t number = 0; number < globals->count; number++) {
    const struct lc3_variable *variable = &machine->task->variables.at[number];
    VECTOR_EACH (place, variable->places)
      for (uint32_t i = 0; i < variable->count; i++) {
        const struct lc3_word *word = *place + i;
        if (machine->image->words[word->address] == word)
          emit_store(machine->emitter, 16, machine->words, 2 * (size_t)word->address,
                     load_word(machine, globals, number, i));
        machine->emitter->next_register = temporaries;
      }
  }
}
