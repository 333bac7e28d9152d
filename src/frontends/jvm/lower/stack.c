// The operand stack and the locals.
#include "frontends/jvm/lower/lowering.h"

enum register_role { ROLE_LOCAL = 1, ROLE_DEPTH };

void lowering_refuse(struct lowering *lowering, const char *damage) {
  lowering->damage = lowering->damage ? lowering->damage : damage;
  lowering->has_ended = true;
}

void lowering_stop(struct lowering *lowering, const char *why) {
  emit_unsupported(&lowering->emitter, why);
  lowering->has_ended = true;
}

static uint32_t *stamp_of(struct lowering *lowering, operand which) {
  while (lowering->stamps.count <= operand_index(which))
    VECTOR_PUSH(lowering->stamps, 0);
  return &lowering->stamps.at[operand_index(which)];
}

void lowering_step(struct lowering *lowering) {
  lowering->step++;
  VECTOR_EACH (item, lowering->stack)
    if (item->width && !operand_is_constant(item->value))
      *stamp_of(lowering, item->value) = lowering->step;
}

operand lowering_temporary(struct emitter *emitter) {
  struct lowering *lowering = (struct lowering *)emitter;
  size_t i = 0;
  while (i < lowering->temporaries.count &&
         *stamp_of(lowering, lowering->temporaries.at[i]) == lowering->step)
    i++;
  if (i == lowering->temporaries.count)
    VECTOR_PUSH(lowering->temporaries, emit_register(emitter));
  *stamp_of(lowering, lowering->temporaries.at[i]) = lowering->step;
  lowering->produced = emit_position(emitter) + 1;
  return lowering->temporaries.at[i];
}

static operand register_for(struct lowering *lowering, enum register_role role, uint32_t number,
                            unsigned width) {
  uint64_t *known = map_slot(&lowering->registers, (uint64_t)number << 16 | width << 2 | role);
  if (!*known)
    *known = emit_register(&lowering->emitter) + 1;
  return (operand)*known - 1;
}

operand local_register(struct lowering *lowering, uint32_t slot, char kind) {
  return register_for(lowering, ROLE_LOCAL, slot, kind_width(kind));
}

static void copy_to_temporary(struct lowering *lowering, struct item *item) {
  operand copy = lowering_temporary(&lowering->emitter);
  emit_move(&lowering->emitter, item->width, copy, item->value);
  item->value = copy;
  lowering->produced = 0;
}

static bool is_on_stack(const struct lowering *lowering, operand which) {
  VECTOR_EACH (item, lowering->stack)
    if (item->width && item->value == which)
      return true;
  return false;
}

// The instruction that has just made the value may as well put it there.
static void move_to(struct lowering *lowering, operand place, struct item item) {
  struct instruction *last = &VECTOR_LAST(lowering->emitter.program->code);
  if (lowering->produced == emit_position(&lowering->emitter) && last->result == item.value &&
      !is_on_stack(lowering, item.value))
    last->result = place;
  else
    emit_move(&lowering->emitter, item.width, place, item.value);
  lowering->produced = 0;
}

void local_store(struct lowering *lowering, uint32_t slot, char kind) {
  operand local = local_register(lowering, slot, kind), value = pop(lowering, kind);
  VECTOR_EACH (item, lowering->stack)
    if (item->width && item->value == local)
      copy_to_temporary(lowering, item);
  move_to(lowering, local, (struct item){value, (uint8_t)kind_width(kind), false});
}

void push(struct lowering *lowering, char kind, operand value) {
  if (kind != 'V')
    VECTOR_PUSH(lowering->stack, (struct item){value, (uint8_t)kind_width(kind), false});
  if (kind_is_wide(kind))
    VECTOR_PUSH(lowering->stack, (struct item){0});
}

void push_integer(struct lowering *lowering, uint32_t number) {
  push(lowering, 'I', emit_number(&lowering->emitter, number));
}

void push_nonnull(struct lowering *lowering, operand value) {
  VECTOR_PUSH(lowering->stack, (struct item){value, 64, true});
}

struct item pop_item(struct lowering *lowering, unsigned width) {
  if (lowering->stack.count && VECTOR_LAST(lowering->stack).width == width)
    return VECTOR_POP(lowering->stack);
  lowering_refuse(lowering, "its stack lacks an operand");
  return (struct item){operand_constant(0), (uint8_t)width, false};
}

operand pop(struct lowering *lowering, char kind) {
  if (kind_is_wide(kind))
    pop_item(lowering, 0);
  return pop_item(lowering, kind_width(kind)).value;
}

void stack_shuffle(struct lowering *lowering, enum jvm_opcode opcode) {
  item_vector *stack = &lowering->stack;
  bool duplicates = opcode >= JVM_DUP && opcode != JVM_SWAP;
  size_t count = 1 + (opcode == JVM_POP2 || (duplicates && opcode >= JVM_DUP2));
  size_t under = duplicates ? (opcode - JVM_DUP) % 3 : opcode == JVM_SWAP;
  if (stack->count < count + under) {
    lowering_refuse(lowering, "its stack lacks an operand");
    return;
  }
  // No item may come to lie below the depth whose register it is in.
  size_t base = stack->count - count - under;
  struct item items[4];
  for (size_t i = 0; i < count + under; i++) {
    struct item *item = &stack->at[base + i];
    if (under && item->width && !operand_is_constant(item->value))
      copy_to_temporary(lowering, item);
    items[i] = *item;
  }
  stack->count = base;
  for (size_t i = 0; opcode >= JVM_DUP && i < count + under + (duplicates ? count : 0); i++)
    VECTOR_PUSH(*stack, items[(under + i) % (count + under)]);
}

void stack_settle(struct lowering *lowering) {
  for (size_t depth = lowering->stack.count; depth--;) {
    struct item *item = &lowering->stack.at[depth], old = *item;
    if (!item->width)
      continue;
    item->value = register_for(lowering, ROLE_DEPTH, (uint32_t)depth, item->width);
    if (old.value != item->value)
      emit_move(&lowering->emitter, old.width, item->value, old.value);
  }
}

void stack_restore(struct lowering *lowering, const uint8_t *widths, uint32_t depth) {
  lowering->stack.count = lowering->produced = 0;
  for (uint32_t i = 0; i < depth; i++)
    VECTOR_PUSH(lowering->stack,
                (struct item){widths[i] ? register_for(lowering, ROLE_DEPTH, i, widths[i]) : 0,
                              widths[i], false});
}
