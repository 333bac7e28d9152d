// Contexts, their registers, and the frame states that describe them.
#include "exec/jit/translate/translator.h"

#include <string.h>

// Its registers are zeros.
struct context *context_new(const struct translator *translator, const struct context *from,
                            uint32_t registers) {
  struct context *context = xmalloc(sizeof *context + registers * sizeof *context->registers);
  *context = *from;
  context->locals.at = NULL;
  context->locals.count = context->locals.room = 0;
  VECTOR_EACH (local, from->locals)
    VECTOR_PUSH(context->locals, *local);
  context->count = registers;
  for (uint32_t i = 0; i < registers; i++)
    context->registers[i] = plain(translator, translator->graph->zero);
  return context;
}

struct context *context_copy(const struct translator *translator, const struct context *context) {
  struct context *copy = context_new(translator, context, context->count);
  memcpy(copy->registers, context->registers, context->count * sizeof *copy->registers);
  return copy;
}

void context_free(struct context *context) {
  if (context)
    VECTOR_FREE(context->locals);
  free(context);
}

void switch_to(struct translator *translator, struct context *context) {
  translator->context = context;
  translator->graph->block = context->block;
}

void drop_context(struct translator *translator) {
  context_free(translator->context);
  translator->context = NULL;
}

struct pair *register_at(const struct translator *translator, operand which) {
  return &translator->context
              ->registers[translator->activation->outline->numbers[operand_index(which)]];
}

struct pair operand_of(struct translator *translator, operand which) {
  if (operand_is_constant(which)) {
    const struct value *constant = exec_operand(translator->exec, which);
    return (struct pair){number(translator, constant->bits), number(translator, constant->tag)};
  }
  struct pair value = *register_at(translator, which);
  return (struct pair){value.bits, graph_known(translator->graph, value.tag)};
}

struct pair argument_of(struct translator *translator, uint32_t index) {
  return operand_of(
      translator,
      translator->exec->program->operands.at[instruction_at_hand(translator)->b + index]);
}

void set_result(struct translator *translator, struct pair value) {
  *register_at(translator, instruction_at_hand(translator)->result) = value;
}

const uint64_t *live_at(const struct translator *translator, uint32_t instruction) {
  return live_registers(&translator->exec->analysis, translator->activation->function, instruction);
}

static bool has_bit(const uint64_t *bits, uint32_t index) {
  return bits[index / 64] >> index % 64 & 1;
}

enum need register_need(const struct translator *translator, const uint64_t *live,
                        uint32_t number) {
  const struct activation *activation = translator->activation;
  uint32_t index = activation->outline->registers.at[number].index;
  if (has_bit(live, index))
    return NEED_VALUE;
  return index < 64 && activation->function->temporaries >> index & 1 ? NEED_NOTHING : NEED_ROOT;
}

static bool may_be_root(const struct translator *translator, struct pair value) {
  const struct graph *graph = translator->graph;
  const struct node *bits = node_of(graph, value.bits),
                    *tag = node_of(graph, graph_known(graph, value.tag));
  if (tag->op != TERM_CONSTANT || tag->value == TAG_UNCHANGED)
    return tag->op != NODE_ORIGIN;
  if (tag->value & TAG_TERM) // one of the program's constants
    return false;
  if (origin_names_object(tag->value))
    return origin_zone(tag->value) == ZONE_HEAP;
  bool is_float = bits->op < TERM_OP_COUNT && term_op_is_float(bits->op);
  return !is_float && bits->most >> (translator->exec->pointer_width == 64 ? 32 : 30);
}

struct pair as_root(const struct translator *translator, struct pair value) {
  return pairs_are_same(value, plain(translator, translator->graph->zero)) ||
                 may_be_root(translator, value)
             ? value
             : plain(translator, translator->graph->zero);
}

static void keep_registers(struct translator *translator, bool is_in_call) {
  const struct activation *activation = translator->activation;
  const struct program *program = translator->exec->program;
  const struct instruction *at = instruction_at_hand(translator);
  const uint64_t *live = live_at(translator, translator->at + is_in_call);
  uint64_t idle =
      is_in_call ? flow_idle_temporaries(program, activation->function, at) : UINT64_MAX;
  struct pair zero = plain(translator, translator->graph->zero);
  const struct context *context = translator->context;
  struct unit *unit = translator->unit;
  uint32_t home = context->first_at_home;
  for (uint32_t i = 0; i < context->count; i++) {
    const struct named_register *named = &activation->outline->registers.at[i];
    struct pair value = context->registers[i];
    bool is_listed = home < context->first_at_home + context->at_home &&
                     unit->kept.at[home].index == named->index;
    if (pairs_are_same(value, is_listed ? unit->kept.at[home++].value : zero) ||
        (activation->starts_at_loop && !named->is_written))
      continue;
    enum need need = register_need(translator, live, i);
    if (is_in_call && need == NEED_VALUE && flow_writes(program, at, named->index))
      need = named->index < 64 && idle >> named->index & 1 ? NEED_NOTHING : NEED_ROOT;
    else if (need == NEED_NOTHING && !(idle >> named->index & 1))
      need = NEED_ROOT;
    if (need == NEED_VALUE || (need == NEED_ROOT && may_be_root(translator, value)))
      VECTOR_PUSH(unit->kept, (struct kept){{value.bits, graph_known(translator->graph, value.tag)},
                                            .index = named->index});
    else if (is_listed)
      VECTOR_PUSH(unit->kept, (struct kept){zero, .index = named->index});
  }
}

void list_homes(struct translator *translator) {
  struct context *context = translator->context;
  context->first_at_home = (uint32_t)translator->unit->kept.count;
  for (uint32_t i = 0; i < context->count; i++)
    if (node_of(translator->graph, context->registers[i].tag)->op == NODE_HOME)
      VECTOR_PUSH(translator->unit->kept,
                  (struct kept){context->registers[i],
                                .index = translator->activation->outline->registers.at[i].index});
  context->at_home = (uint32_t)translator->unit->kept.count - context->first_at_home;
}

static uint32_t new_frame_state(struct translator *translator, bool is_in_call, bool has_locals) {
  const struct context *context = translator->context;
  struct unit *unit = translator->unit;
  struct frame_state state = {.caller = translator->activation->caller_state,
                              .instruction = translator->at,
                              .function = translator->activation->function,
                              .stack_bytes = context->stack_bytes,
                              .objects = context->objects,
                              .first = (uint32_t)unit->kept.count,
                              .first_at_home = context->first_at_home,
                              .at_home = context->at_home,
                              .cursor = context->cursor,
                              .pending = context->pending,
                              .has_passed = context->has_passed};
  keep_registers(translator, is_in_call);
  state.first_cell = (uint32_t)unit->kept.count;
  state.count = state.first_cell - state.first;
  VECTOR_EACH (local, context->locals)
    for (uint32_t i = 0; i < local->cell_count && has_locals; i++) {
      const struct cell_value *cell = &translator->cells.at[local->first_cell + i];
      VECTOR_PUSH(unit->kept, (struct kept){cell->value, local->number, cell->offset, cell->size});
    }
  state.cell_count = (uint32_t)unit->kept.count - state.first_cell;
  VECTOR_PUSH(unit->frame_states, state);
  return (uint32_t)unit->frame_states.count - 1;
}

uint32_t frame_state(struct translator *translator) {
  if (!translator->context->frame_state)
    translator->context->frame_state = new_frame_state(translator, false, true);
  return translator->context->frame_state;
}

uint32_t frame_state_in_call(struct translator *translator, bool is_inlined) {
  return new_frame_state(translator, true, !is_inlined);
}
