// The objects on the stack: a routine's frame, and the arguments of a variadic call.
#include "exec/frame.h"
#include "frontends/x86/emit/emission.h"
#include "ir/variadic.h"

enum { RED_ZONE = 128, ARGUMENT_SLACK = 64, MOST_VARIADIC_BYTES = 1024 };

static int64_t lower_of(int64_t a, int64_t b) { return a < b ? a : b; }

void plan_frame(struct emission *emission) {
  const struct routine *routine = emission->routine;
  const struct stack_use *stack = &routine->stack;
  struct frame_plan *plan = &emission->frame;
  *plan = (struct frame_plan){.bottom = stack->lowest, .top = stack->top};
  bool escapes = false, calls = false;
  VECTOR_EACH (block, routine->blocks) {
    calls |= block->is_reached && !block->is_tail_call &&
             (block->exit == EXIT_CALL || !parts_are_empty(block->clobbers));
    for (ref at = block->first; block->is_reached && at < block->end; at++) {
      const struct node *node = node_at(emission->graph, at);
      const struct node *base = node_at(emission->graph, node->in[0]);
      if (!(emission->marks[at] & MARK_NEEDED))
        continue;
      if (node->kind == NODE_FRAME) {
        escapes = true;
        plan->has_arguments |= (int64_t)node->value >= 8;
      } else if ((node->kind == NODE_LOAD || node->kind == NODE_STORE) &&
                 base->kind == NODE_FRAME && (int64_t)base->value < 8) {
        plan->has_object = true;
        plan->bottom = lower_of(plan->bottom, (int64_t)base->value);
      }
    }
  }
  plan->has_object |= escapes;
  if (escapes && (!calls || stack->has_red_zone))
    plan->bottom = lower_of(plan->bottom, stack->lowest - RED_ZONE);
  if (stack->is_dynamic)
    plan->bottom = lower_of(plan->bottom, PAGE_BYTES * 2 - STACK_LIMIT);
  plan->bottom = ((plan->bottom - 8) & -(int64_t)emission->graph->frame_alignment) + 8;
  plan->top = plan->has_arguments ? 8 : plan->top > plan->bottom ? plan->top : plan->bottom;
}

static operand return_address(struct emission *emission) {
  return emit_number(&emission->emitter, emission->routine->address + 1);
}

static operand emit_object(struct emission *emission, operand size, struct site site,
                           unsigned flags) {
  struct emitter *emitter = &emission->emitter;
  site.layout = "";
  site.location = emitter->location;
  return emit_compute(emitter, (struct instruction){.op = OP_ALLOCA,
                                                    .flags = FLAG_ZEROED | flags,
                                                    .width = 8 * emitter->program->pointer_bytes,
                                                    .a = size,
                                                    .b = program_add_site(emitter->program, site),
                                                    .c = 16});
}

static operand room_after(struct emission *emission, operand pointer) {
  return emit_builtin(&emission->emitter, "room", 64, ARGUMENTS({pointer, 64}));
}

static void copy_into(struct emitter *emitter, operand object, uint64_t offset, operand from,
                      operand size) {
  operand to = emit_with(emitter, OP_ADD, 64, object, offset);
  emit_builtin(emitter, "copy", 0, ARGUMENTS({to, 64}, {from, 64}, {size, 64}));
}

// A loop that probes the stack was at first lifted as if it ran once, which it may not.
static uint64_t fixed_depth(const struct routine *routine) {
  int64_t lowest = routine->stack.is_dynamic ? 0 : routine->stack.lowest;
  VECTOR_EACH (block, routine->blocks)
    if (block->is_reached && block->facts.frames >> RSP & 1)
      lowest = lower_of(lowest, (int64_t)block->facts.values[RSP]);
  return 8 - (uint64_t)lowest;
}

uint32_t emit_frame(struct emission *emission) {
  struct emitter *emitter = &emission->emitter;
  struct frame_plan *plan = &emission->frame;
  uint64_t size = (uint64_t)(plan->top - plan->bottom);
  uint32_t native = (uint32_t)min_u64(fixed_depth(emission->routine), 2 * STACK_LIMIT);
  if (!plan->has_object)
    return native;
  struct site site = {.name = emission->name, .is_frame = true};
  operand arguments = plan->has_arguments ? home_of(emission, STACK_ARGUMENTS) : 0;
  operand room = plan->has_arguments ? room_after(emission, arguments) : 0;
  operand bytes = plan->has_arguments ? emit_with(emitter, OP_ADD, 64, room, size + ARGUMENT_SLACK)
                                      : emit_number(emitter, size);
  emit_object(emission, bytes, site, FLAG_SCOPED);
  plan->base = VECTOR_LAST(emitter->program->code).result = emit_register(emitter);
  if (plan->has_arguments) {
    emit_store(emitter, 64, plan->base, size - 8, return_address(emission));
    copy_into(emitter, plan->base, size, arguments, room);
  }
  return native;
}

static operand emit_fragment_object(struct emission *emission, uint64_t size) {
  emit_object(emission, emit_number(&emission->emitter, size),
              (struct site){.name = "inline assembly", .is_frame = true}, 0);
  return VECTOR_LAST(emission->emitter.program->code).result = emit_register(&emission->emitter);
}

operand emit_fragment_frame(struct emission *emission) {
  enum { SPARE_BYTES = 8 };
  struct emitter *emitter = &emission->emitter;
  struct frame_plan *plan = &emission->frame;
  bool has_spare = false;
  for (ref at = 1; at < emission->graph->nodes.count; at++)
    has_spare |=
        emission->marks[at] & MARK_NEEDED && node_at(emission->graph, at)->kind == NODE_SPARE;
  if (!has_spare && !plan->has_object)
    return 0;
  operand mark = emit_register(emitter);
  emit(emitter, (struct instruction){.op = OP_STACK_SAVE, .result = mark});
  if (plan->has_object)
    plan->base = emit_fragment_object(emission, (uint64_t)(plan->top - plan->bottom));
  if (has_spare)
    emission->spare_bytes = emit_fragment_object(emission, SPARE_BYTES);
  return mark + 1;
}

void emit_return_check(struct emission *emission) {
  struct emitter *emitter = &emission->emitter;
  if (!emission->frame.has_arguments)
    return;
  operand now = emit_load(emitter, 64, emission->frame.base, (size_t)-emission->frame.bottom);
  emit(emitter,
       (struct instruction){.op = OP_CHECK,
                            .flags = FLAG_CHECKED,
                            .width = 64,
                            .a = emit_binary(emitter, OP_XOR, 64, now, return_address(emission)),
                            .b = emit_number(emitter, 1),
                            .c = CHECK_RETURN_ADDRESS});
}

operand pointer_to_global(struct emission *emission, uint32_t global, uint64_t offset) {
  struct program *program = emission->emitter.program;
  return program_constant(program, value_pointer(program->globals.at[global].address + offset,
                                                 program->globals.at[global].origin));
}

operand pointer_to_spare(struct emission *emission) {
  return emission->routine->is_fragment
             ? emission->spare_bytes
             : pointer_to_global(emission, emission->link->spare_global, 0);
}

// With no frame, there are no arguments on the stack to pass.
operand frame_base(struct emission *emission, int64_t *offset) {
  const struct frame_plan *plan = &emission->frame;
  if (*offset >= 8 && !plan->has_arguments) {
    *offset -= 8;
    return home_of(emission, STACK_ARGUMENTS);
  }
  *offset = plan->has_object ? *offset - plan->bottom : 0;
  return plan->has_object ? plan->base : pointer_to_spare(emission);
}

operand emit_variadic_area(struct emission *emission, const ref *inputs, uint32_t count) {
  enum { REGISTERS_END = VARIADIC_HEADER + VARIADIC_FLOATS_END };
  struct emitter *emitter = &emission->emitter;
  operand stack = emitted_operand(emission, inputs[count - 1]), room = room_after(emission, stack);
  operand most = emit_number(emitter, MOST_VARIADIC_BYTES);
  room = emit_select(emitter, 64, emit_binary(emitter, OP_ULT, 64, room, most), room, most);
  operand area = emit_object(emission, emit_with(emitter, OP_ADD, 64, room, REGISTERS_END),
                             (struct site){.name = VARIADIC_SITE}, 0);
  emit_store(emitter, 64, area, 0, emitted_operand(emission, inputs[count - 2]));
  emit_store(emitter, 64, area, 8, room);
  for (uint32_t i = 0; i + 2 < count; i += 2)
    emit_store(emitter, 64, area, VARIADIC_HEADER + node_at(emission->graph, inputs[i])->value,
               emitted_operand(emission, inputs[i + 1]));
  copy_into(emitter, area, REGISTERS_END, stack, room);
  return area;
}
