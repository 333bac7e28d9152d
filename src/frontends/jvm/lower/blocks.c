// A method's blocks and its exception handlers. Only what can be reached is lowered, in the order
// of the code as far as each block's stack is known by then.
#include "frontends/jvm/lower/lowering.h"

#include <string.h>

struct handler {
  uint32_t start, end, target, type;
};

static bool next_handler(struct reader *table, struct handler *handler) {
  handler->start = read_number(table, 2);
  handler->end = read_number(table, 2);
  handler->target = read_number(table, 2);
  handler->type = read_number(table, 2);
  return !table->has_overrun;
}

static uint32_t code_length(const struct lowering *lowering) {
  return (uint32_t)(lowering->code.end - lowering->code.at);
}

static uint32_t offset_of(const struct lowering *lowering, struct reader rest) {
  return (uint32_t)(rest.at - lowering->code.at);
}

static void add_entry(struct lowering *lowering, int64_t offset) {
  if (offset >= 0 && offset < code_length(lowering))
    lowering->offsets[offset].entries++;
}

static void read_lines(struct lowering *lowering, struct reader attributes) {
  struct reader lines = class_attribute(lowering->home, attributes, "LineNumberTable");
  for (read_number(&lines, 2); reader_has_more(&lines);) {
    uint32_t offset = read_number(&lines, 2), line = read_number(&lines, 2);
    if (offset < code_length(lowering))
      lowering->offsets[offset].line = line;
  }
  for (uint32_t i = 1; i < code_length(lowering); i++)
    if (!lowering->offsets[i].line)
      lowering->offsets[i].line = lowering->offsets[i - 1].line;
}

static bool falls_through(enum jvm_opcode opcode) {
  return (opcode < JVM_GOTO || opcode > JVM_RETURN) && opcode != JVM_ATHROW;
}

static bool is_conditional(enum jvm_opcode opcode) {
  return (opcode >= JVM_IFEQ && opcode < JVM_GOTO) || opcode == JVM_IFNULL ||
         opcode == JVM_IFNONNULL;
}

static void survey_instruction(struct lowering *lowering, struct decoded decoded, int64_t offset,
                               uint32_t next) {
  enum jvm_opcode opcode = decoded.opcode;
  if (is_conditional(opcode) || (opcode >= JVM_GOTO && opcode < JVM_IRETURN && opcode != JVM_RET))
    add_entry(lowering, offset + decoded.number);
  if (is_conditional(opcode) || opcode == JVM_JSR)
    add_entry(lowering, next);
  else if (falls_through(opcode))
    lowering->offsets[next].is_fallen_into = true;
  if (opcode == JVM_JSR)
    VECTOR_PUSH(lowering->returns, next);
  for (int32_t value, distance; opcode_next_case(&decoded, &value, &distance);)
    add_entry(lowering, offset + distance);
  if (opcode == JVM_ASTORE_0 || (opcode == JVM_ASTORE && !decoded.index))
    lowering->keeps_this = false;
}

void blocks_survey(struct lowering *lowering, struct reader attributes) {
  lowering->offsets = xcalloc(code_length(lowering) + 1, sizeof *lowering->offsets);
  read_lines(lowering, attributes);
  add_entry(lowering, 0);
  for (struct reader rest = lowering->code; reader_has_more(&rest);) {
    uint32_t offset = offset_of(lowering, rest);
    struct decoded decoded = opcode_decode(lowering->code, &rest);
    survey_instruction(lowering, decoded, offset, offset_of(lowering, rest));
  }
  struct handler handler;
  for (struct reader table = lowering->handlers; next_handler(&table, &handler);)
    add_entry(lowering, handler.target);
}

label block_at(struct lowering *lowering, int64_t offset) {
  if (offset < 0 || offset >= code_length(lowering)) {
    lowering_refuse(lowering, "it runs off its code");
    return 0;
  }
  struct offset *block = &lowering->offsets[offset];
  if (!block->is_reached) {
    block->is_reached = true;
    block->start = emit_label(&lowering->emitter);
    block->first_width = (uint32_t)lowering->widths.count;
    block->depth = (uint32_t)lowering->stack.count;
    VECTOR_EACH (item, lowering->stack)
      VECTOR_PUSH(lowering->widths, item->width);
    VECTOR_PUSH(lowering->pending, (uint32_t)offset);
  }
  bool fits = block->depth == lowering->stack.count;
  for (uint32_t i = 0; fits && i < block->depth; i++)
    fits = lowering->widths.at[block->first_width + i] == lowering->stack.at[i].width;
  if (!fits)
    lowering_refuse(lowering, "two ways into a block have different stacks");
  return block->start;
}

static bool covers(const struct handler *handler, uint32_t offset) {
  return handler->start <= offset && offset < handler->end;
}

void may_throw(struct lowering *lowering) {
  uint64_t handlers = lowering->method->flags & ACC_SYNCHRONIZED;
  struct handler handler;
  for (struct reader table = lowering->handlers; next_handler(&table, &handler);)
    if (covers(&handler, lowering->offset))
      handlers = digest_add(handlers, (uint64_t)(table.end - table.at)) | 1;
  if (!handlers || lowering->throws_out)
    return;
  size_t i = 0;
  while (i < lowering->pads.count && lowering->pads.at[i].handlers != handlers)
    i++;
  if (i == lowering->pads.count)
    VECTOR_PUSH(lowering->pads,
                (struct pad){handlers, lowering->offset, emit_label(&lowering->emitter)});
  emit_unwind(&lowering->emitter, lowering->pads.at[i].start);
  VECTOR_LAST(lowering->emitter.program->code_locations) = lowering->hidden_location;
}

void never_returns(struct lowering *lowering) {
  emit_fault(&lowering->emitter, FINDING_UNREACHABLE, "a call that throws has returned");
}

void lower_throw(struct lowering *lowering, operand exception) {
  emit_builtin(&lowering->emitter, "throw_value", 0, ARGUMENTS({exception, 64}));
  may_throw(lowering);
  never_returns(lowering);
  lowering->has_ended = true;
}

static void leave_monitor(struct lowering *lowering) {
  if (!(lowering->method->flags & ACC_SYNCHRONIZED))
    return;
  bool throws_out = lowering->throws_out;
  lowering->throws_out = true;
  push(lowering, 'L', lowering->monitor);
  CALL_HELPER(lowering, "Monitors", "exit");
  lowering->throws_out = throws_out;
}

void lower_method_return(struct lowering *lowering, char kind) {
  operand result = kind == 'V' ? 0 : pop(lowering, kind);
  if (kind_width(kind) != descriptor_width(descriptor_result(lowering->method->descriptor)))
    lowering_refuse(lowering, "it returns a value of another type");
  leave_monitor(lowering);
  emit_return(&lowering->emitter, result);
  lowering->has_ended = true;
}

static void move_to_offset(struct lowering *lowering, uint32_t offset) {
  uint32_t line = lowering->offsets[offset].line;
  if (!lowering->own_location || line != lowering->offsets[lowering->offset].line) {
    lowering->own_location = linkage_location(lowering->linkage, lowering->method, line, false);
    lowering->hidden_location = linkage_location(lowering->linkage, lowering->method, line, true);
  }
  lowering->offset = offset;
  hide(lowering, false);
  lowering_step(lowering);
}

// No object can be of a class that is missing.
static void lower_pad(struct lowering *lowering, struct pad pad) {
  struct emitter *emitter = &lowering->emitter;
  stack_restore(lowering, (uint8_t[]){64}, 1);
  move_to_offset(lowering, pad.offset);
  hide(lowering, true);
  emit_place(emitter, pad.start);
  operand exception = lowering->stack.at[0].value;
  emit_builtin(emitter, "caught", 64, NULL, 0);
  VECTOR_LAST(emitter->program->code).result = exception;
  struct handler handler;
  for (struct reader table = lowering->handlers; next_handler(&table, &handler);) {
    if (!covers(&handler, pad.offset))
      continue;
    if (!handler.type) {
      emit_jump(emitter, block_at(lowering, handler.target));
      return;
    }
    const char *name = class_text(lowering->home, &lowering->classes->names, handler.type);
    const struct class *class = name ? class_named(lowering->classes, name) : NULL;
    if (!class)
      continue;
    lowering_step(lowering);
    operand catches = emit_builtin(emitter, "is_subtype", 32,
                                   ARGUMENTS({type_of(lowering, exception), 32},
                                             {emit_number(emitter, class->type.number), 32}));
    label next = emit_label(emitter);
    emit_branch(emitter, OP_BRANCH_EQ, 32, catches, emit_number(emitter, 0), next,
                block_at(lowering, handler.target));
    emit_place(emitter, next);
  }
  lowering->throws_out = true;
  leave_monitor(lowering);
  lower_throw(lowering, exception);
  lowering->throws_out = false;
}

// It goes on into the next blocks, until one has been lowered already.
static void lower_from(struct lowering *lowering, uint32_t offset) {
  struct emitter *emitter = &lowering->emitter;
  lowering->rest = (struct reader){lowering->code.at + offset, lowering->code.end, false};
  for (lowering->has_ended = false; !lowering->has_ended;) {
    struct offset *block = &lowering->offsets[offset];
    if (block->is_reached) {
      block->is_lowered = true;
      emit_place(emitter, block->start);
      stack_restore(lowering, lowering->widths.at + block->first_width, block->depth);
    }
    move_to_offset(lowering, offset);
    lower_instruction(lowering);
    if (lowering->rest.has_overrun || lowering->stack.count > UINT16_MAX)
      lowering_refuse(lowering, "it runs off its code");
    offset = offset_of(lowering, lowering->rest);
    if (lowering->has_ended ||
        (!lowering->offsets[offset].entries && !lowering->offsets[offset].is_reached))
      continue;
    stack_settle(lowering);
    label next = block_at(lowering, offset);
    if (lowering->offsets[offset].is_lowered) {
      emit_jump(emitter, next);
      return;
    }
  }
}

void blocks_lower(struct lowering *lowering) {
  u32_vector *pending = &lowering->pending;
  block_at(lowering, 0);
  for (size_t pads = 0; !lowering->damage && (pending->count || pads < lowering->pads.count);) {
    if (!pending->count) {
      lower_pad(lowering, lowering->pads.at[pads++]);
      continue;
    }
    uint32_t *least = pending->at;
    VECTOR_EACH (offset, *pending)
      least = *offset < *least ? offset : least;
    uint32_t offset = *least;
    *least = pending->at[pending->count - 1];
    pending->count--;
    if (!lowering->offsets[offset].is_lowered)
      lower_from(lowering, offset);
  }
}
