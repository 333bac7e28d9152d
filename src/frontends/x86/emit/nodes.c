// Emits the nodes of a block. A value goes straight to the register that it will be kept in, unless
// that register's old value is still to be read.
#include "frontends/x86/emit/emission.h"

#include <string.h>

operand new_temporary(struct emitter *emitter) {
  struct emission *emission = (struct emission *)emitter;
  operand fresh = emission->spare.count ? VECTOR_POP(emission->spare) : emit_register(emitter);
  VECTOR_PUSH(emission->scratch, fresh);
  return fresh;
}

operand emitted_operand(struct emission *emission, ref which) {
  const struct node *node = node_at(emission->graph, which);
  struct program *program = emission->emitter.program;
  switch (node->kind) {
  case NODE_NUMBER: return program_integer(program, node->width, node->value);
  case NODE_ADDRESS:
    return program_constant(program, (emission->routine->is_fragment
                                          ? fragment_pointer
                                          : code_pointer)(emission->link->code, node->value));
  case NODE_SPARE: return pointer_to_spare(emission);
  case NODE_INPUT: return (operand)node->value;
  case NODE_ENTRY:
    return emission->entries[node->value] ? emission->entries[node->value] - 1
                                          : home_of(emission, node->value);
  default: return emission->operands[which];
  }
}

static operand emit_frame_address(struct emission *emission, int64_t offset) {
  operand base = frame_base(emission, &offset);
  return emit_with(&emission->emitter, OP_ADD, 64, base, (uint64_t)offset);
}

static void emit_access(struct emission *emission, const struct node *node) {
  const struct node *base = node_at(emission->graph, node->in[0]);
  int64_t offset = (int64_t)(base->kind == NODE_FRAME ? base->value : node->value);
  bool loads = node->kind == NODE_LOAD;
  struct instruction access = {.op = loads ? OP_LOAD : OP_STORE, .width = node->width};
  access.a = base->kind == NODE_FRAME ? frame_base(emission, &offset)
                                      : emitted_operand(emission, node->in[0]);
  access.c = (uint32_t)offset;
  if (emission->routine->image->is_32_bit && base->kind != NODE_FRAME)
    access.a = emit_resize(&emission->emitter, access.a, 64, 32, false);
  if (node->flags & NODE_IS_ATOMIC)
    access.extra = loads ? ATOMIC_UPDATE | __ATOMIC_SEQ_CST << ATOMICITY_BITS : ATOMIC_REST;
  else if (node->flags & NODE_IS_ORDERED)
    access.extra = loads ? ATOMIC_READ | __ATOMIC_ACQUIRE << ATOMICITY_BITS
                         : ATOMIC_WRITE | __ATOMIC_RELEASE << ATOMICITY_BITS;
  else if (loads && base->kind != NODE_FRAME)
    access.flags = emission->routine->image->is_static ? FLAG_READS_AHEAD
                   : node->flags & NODE_OVERREADS      ? FLAG_READS_VECTOR
                                                       : 0;
  if (loads) {
    emit_compute(&emission->emitter, access);
  } else {
    access.b = emitted_operand(emission, node->in[1]);
    emit(&emission->emitter, access);
  }
}

static void emit_extract(struct emitter *emitter, operand whole, unsigned from,
                         const struct node *node) {
  if (node->value)
    whole = emit_with(emitter, OP_LSHR, from, whole, node->value);
  emit_compute(emitter, (struct instruction){
                            .op = OP_TRUNCATE, .width = node->width, .extra = from, .a = whole});
}

static void emit_concat(struct emission *emission, const struct node *node) {
  struct emitter *emitter = &emission->emitter;
  unsigned border = width_of(emission->graph, node->in[1]);
  operand high = emit_resize(emitter, emitted_operand(emission, node->in[0]), node->width - border,
                             node->width, false);
  high = emit_with(emitter, OP_SHL, node->width, high, border);
  emit_binary(
      emitter, OP_OR, node->width, high,
      emit_resize(emitter, emitted_operand(emission, node->in[1]), border, node->width, false));
}

static void emit_term_node(struct emitter *emitter, const struct node *node, unsigned from,
                           operand a, operand b) {
  struct float_operation how = {node->op, from, node->width, ROUND_NEAREST};
  if (node->flags & NODE_IS_EFFECT)
    emit_float_exceptions(emitter, how, a, b);
  if (node->flags & NODE_ROUNDS)
    emit_float_result(emitter, how, a, b);
  else
    emit_term(emitter, node->op, from, node->width, a, b);
}

// Its last instruction gives its value.
static void emit_value(struct emission *emission, const struct node *node) {
  struct emitter *emitter = &emission->emitter;
  const struct node *input = node_at(emission->graph, node->in[0]);
  bool is_address =
      input->kind == NODE_FRAME && (node->kind == NODE_OUTGOING || node->kind == NODE_LOAD);
  operand a = node->in[0] && !is_address ? emitted_operand(emission, node->in[0]) : 0;
  operand b = node->in[1] ? emitted_operand(emission, node->in[1]) : a;
  struct instruction plain = {.op = node->op, .width = node->width, .a = a, .b = b};
  switch (node->kind) {
  case NODE_FRAME: emit_frame_address(emission, (int64_t)node->value); return;
  case NODE_LOAD: emit_access(emission, node); return;
  case NODE_TERM: emit_term_node(emitter, node, input->width, a, b); return;
  case NODE_EXTRACT: emit_extract(emitter, a, input->width, node); return;
  case NODE_CONCAT: emit_concat(emission, node); return;
  case NODE_HIGH_PRODUCT:
    emit_builtin(emitter, "high_product", 64,
                 ARGUMENTS({a, 64}, {b, 64}, {emit_number(emitter, node->op), 1}));
    return;
  case NODE_OUTGOING:
    if (is_address) {
      emit_frame_address(emission, (int64_t)input->value);
      return;
    }
    plain.op = OP_MOVE;
    break;
  case NODE_RESULT:
    plain = (struct instruction){
        .op = OP_MOVE, .width = node->width, .a = a + operand_register(node->value)};
    break;
  case NODE_LIMIT:
    plain.op = OP_NARROW;
    plain.b = emit_number(emitter, node->value);
    break;
  case NODE_THREAD:
    plain.a = pointer_to_global(emission, emission->link->thread_global,
                                emission->link->code->thread_pointer);
    plain.extra = MOVE_THREAD_LOCAL;
    break;
  case NODE_SELECT:
    plain.op = OP_SELECT;
    plain.flags = node->width == 64 ? FLAG_POINTER : 0;
    plain.c = emitted_operand(emission, node->in[2]);
    break;
  default:
    if (node->op >= OP_TRUNCATE)
      plain.extra = input->width;
    else
      plain.width = input->width;
  }
  emit_compute(emitter, plain);
}

static bool is_last_call(const struct emission *emission, ref which) {
  while (++which < emission->block->end)
    if (node_at(emission->graph, which)->kind == NODE_CALL)
      return false;
  return emission->block->exit != EXIT_CALL;
}

// setjmp returns again with the registers that it was called with.
static void keep_registers(struct emission *emission, operand copies, bool restores) {
  PARTS_EACH(part, emission->block->before[emission->variant].live) {
    operand home = home_of(emission, part);
    emit_move(&emission->emitter, part_width(part), restores ? home : copies,
              restores ? copies : home);
    copies += operand_register(1);
  }
}

static void emit_builtin_node(struct emission *emission, ref which, const struct node *node) {
  struct emitter *emitter = &emission->emitter;
  bool is_setjmp = strcmp(node->text, "setjmp") == 0;
  uint32_t count = 0, width = node->width;
  PARTS_EACH(part, emission->block->before[emission->variant].live)
  count++;
  operand copies = is_setjmp ? emit_registers(emitter, count) : 0;
  if (is_setjmp)
    keep_registers(emission, copies, false);
  const ref *inputs = node_inputs(emission->graph, node, &count);
  for (uint32_t i = 0; i < count; i++)
    emit_pass(emitter, emitted_operand(emission, inputs[i]), width_of(emission->graph, inputs[i]));
  struct instruction call = {.op = OP_BUILTIN, .a = program_builtin(emitter->program, node->text)};
  call = emit_with_arguments(emitter, call, program_shape(emitter->program, &width, width != 0));
  emission->operands[which] = call.result = width ? room_for_results(emission, 1) : 0;
  emit(emitter, call);
  if (is_setjmp)
    keep_registers(emission, copies, true);
}

static void emit_call_node(struct emission *emission, ref which, const struct node *node) {
  struct emitter *emitter = &emission->emitter;
  const struct program *program = emitter->program;
  const struct function *callee = &program->functions.at[node->value];
  const struct shape taken = program->shapes.at[callee->parameters];
  bool is_variadic = node->flags & NODE_IS_VARIADIC;
  uint32_t count, fixed;
  const ref *inputs = node_inputs(emission->graph, node, &count);
  fixed = is_variadic ? taken.count - 1 : count;
  operand mark = is_variadic ? emit_compute(emitter, (struct instruction){.op = OP_STACK_SAVE}) : 0;
  operand area = is_variadic ? emit_variadic_area(emission, inputs + fixed, count - fixed) : 0;
  for (uint32_t i = 0; i < fixed; i++)
    emit_pass(emitter, emitted_operand(emission, inputs[i]), width_of(emission->graph, inputs[i]));
  if (is_variadic)
    emit_pass(emitter, area, 64);
  emitter->floats = taken.floats;
  struct instruction call = emit_with_arguments(
      emitter, (struct instruction){.op = OP_CALL, .a = (uint32_t)node->value}, callee->results);
  emission->operands[which] = call.result =
      room_for_results(emission, program->shapes.at[callee->results].count);
  emit(emitter, call);
  if (emission->block->pad && is_last_call(emission, which))
    emit_unwind(emitter, emission->block->pad);
  if (is_variadic)
    emit(emitter, (struct instruction){.op = OP_STACK_RESTORE, .a = mark});
}

static void emit_effect(struct emission *emission, ref which, const struct node *node) {
  struct emitter *emitter = &emission->emitter;
  switch (node->kind) {
  case NODE_STORE: emit_access(emission, node); break;
  case NODE_OUTPUT:
    emit_move(emitter, node->width, (operand)node->value, emitted_operand(emission, node->in[0]));
    break;
  case NODE_BUILTIN: emit_builtin_node(emission, which, node); break;
  case NODE_CALL: emit_call_node(emission, which, node); break;
  case NODE_CHECK:
    emit(emitter, (struct instruction){.op = OP_CHECK,
                                       .flags = FLAG_CHECKED,
                                       .width = width_of(emission->graph, node->in[0]),
                                       .a = emitted_operand(emission, node->in[0]),
                                       .b = emitted_operand(emission, node->in[1]),
                                       .c = node->op});
    break;
  default: {
    label holds = emit_if(emitter, OP_BRANCH_EQ, 1, emitted_operand(emission, node->in[0]), 0);
    emitter->location = 0;
    emit_unsupported(emitter, node->text);
    emit_place(emitter, holds);
  }
  }
}

bool node_has_register(const struct emission *emission, ref which) {
  return emission->marks[which] & MARK_NEEDED && node_is_computed(emission->graph, which);
}

static void release_inputs(struct emission *emission, ref which) {
  uint32_t count;
  const ref *inputs = node_inputs(emission->graph, node_at(emission->graph, which), &count);
  for (uint32_t i = 0; i < count; i++)
    if (emission->last_uses[inputs[i]] == which && node_has_register(emission, inputs[i]) &&
        !emission->destinations[inputs[i]]) {
      emission->last_uses[inputs[i]] = 0;
      VECTOR_PUSH(emission->spare, emission->operands[inputs[i]]);
    }
}

// A call's one result needs no move.
static bool follows_its_call(const struct emission *emission, const struct node *node) {
  const struct program *program = emission->emitter.program;
  const struct instruction *last = &VECTOR_LAST(program->code);
  return node->kind == NODE_RESULT && node == node_at(emission->graph, node->in[0]) + 1 &&
         (last->op == OP_CALL || last->op == OP_BUILTIN) &&
         program->shapes.at[last->extra].count == 1;
}

static void emit_node(struct emission *emission, ref which) {
  struct emitter *emitter = &emission->emitter;
  const struct node *node = node_at(emission->graph, which);
  emit_from(emission, node->place);
  if (node->kind > NODE_LOAD)
    emit_effect(emission, which, node);
  else if (!follows_its_call(emission, node))
    emit_value(emission, node);
  while (emission->scratch.count)
    VECTOR_PUSH(emission->spare, VECTOR_POP(emission->scratch));
  release_inputs(emission, which);
  if (node->kind > NODE_LOAD)
    return;
  enum part part = emission->destinations[which] - 1U;
  if (emission->destinations[which] && emission->last_reads[part] > which)
    emission->destinations[which] = 0;
  operand result = emission->destinations[which] ? home_of(emission, part) : new_temporary(emitter);
  emission->operands[which] = VECTOR_LAST(emitter->program->code).result = result;
  emission->scratch.count = 0;
  if (!emission->last_uses[which] && !emission->destinations[which])
    VECTOR_PUSH(emission->spare, result);
}

void note_use(struct emission *emission, ref used, ref user) {
  const struct node *node = node_at(emission->graph, used);
  ref *last =
      node->kind == NODE_ENTRY ? &emission->last_reads[node->value] : &emission->last_uses[used];
  *last = (ref)max_u64(*last, user);
}

void emit_nodes(struct emission *emission) {
  const struct block *block = emission->block;
  for (ref at = block->first; at < block->end; at++) {
    uint32_t count;
    const ref *inputs = node_inputs(emission->graph, node_at(emission->graph, at), &count);
    for (uint32_t i = 0; emission->marks[at] & MARK_NEEDED && i < count; i++)
      note_use(emission, inputs[i], at);
  }
  for (ref at = block->first; at < block->end; at++)
    if (node_has_register(emission, at) ||
        (emission->marks[at] & MARK_NEEDED && node_at(emission->graph, at)->kind > NODE_LOAD))
      emit_node(emission, at);
}
