#include "frontends/lc3/lower/emit.h"

#include <assert.h>
#include <string.h>

enum { POINTER_WIDTH = 64 };

void emitter_free(struct emitter *emitter) {
  VECTOR_FREE(emitter->labels);
  map_free(&emitter->numbers);
}

static operand add_constant(struct emitter *emitter, struct value value) {
  VECTOR_PUSH(emitter->program->constants, value);
  return operand_constant((uint32_t)emitter->program->constants.count - 1);
}

operand emit_global(struct emitter *emitter, const char *layout, uint64_t size, uint8_t *bytes) {
  struct program *program = emitter->program;
  VECTOR_PUSH(program->sites,
              (struct site){.name = "", .layout = names_intern(&program->names, layout)});
  uint32_t slot = program->static_slots;
  struct placement place = address_place(program->pointer_bytes, ZONE_STATIC, slot, 0, size, 1);
  struct global global = {.address = place.address,
                          .origin =
                              origin_make(ZONE_STATIC, slot, 0, (uint32_t)program->sites.count - 1),
                          .size = size,
                          .is_flat = true};
  global.bytes = bytes;
  program->static_slots += (uint32_t)place.slots;
  VECTOR_PUSH(program->globals, global);
  return add_constant(emitter, value_pointer(global.address, global.origin));
}

operand emit_text(struct emitter *emitter, const char *text) {
  return emit_global(emitter, "", strlen(text) + 1, (uint8_t *)xstrdup(text));
}

operand emit_number(struct emitter *emitter, uint64_t number) {
  uint64_t *slot = map_slot(&emitter->numbers, number + 1);
  if (!*slot)
    *slot = add_constant(emitter, value_word(number));
  return (operand)*slot;
}

bool emit_is_number(const struct emitter *emitter, operand which, uint64_t *number) {
  if (operand_is_constant(which))
    *number = emitter->program->constants.at[operand_index(which)].bits;
  return operand_is_constant(which);
}

static uint32_t shape_of(struct emitter *emitter, const struct argument *arguments, size_t count) {
  u32_vector widths = {0};
  for (size_t i = 0; i < count; i++)
    VECTOR_PUSH(widths, arguments[i].width);
  uint32_t shape = program_shape(emitter->program, widths.at, (uint32_t)count);
  VECTOR_FREE(widths);
  return shape;
}

uint32_t emit_begin(struct emitter *emitter, const char *name, struct argument *parameters,
                    size_t count, uint32_t result) {
  struct program *program = emitter->program;
  VECTOR_PUSH(program->functions,
              (struct function){.name = names_intern(&program->names, name),
                                .entry = (uint32_t)program->code.count,
                                .parameters = shape_of(emitter, parameters, count),
                                .results = program_shape(program, &result, result != 0),
                                .in_runtime = true});
  emitter->labels.count = emitter->next_register = emitter->location = 0;
  emitter->first_case = program->cases.count;
  for (size_t i = 0; i < count; i++)
    parameters[i].value = emit_register(emitter);
  return (uint32_t)program->functions.count - 1;
}

static void resolve(const struct emitter *emitter, uint32_t *target) {
  *target = emitter->labels.at[*target];
  assert(*target);
}

void emit_end(struct emitter *emitter) {
  struct program *program = emitter->program;
  struct function *function = &VECTOR_LAST(program->functions);
  emit_unsupported(emitter, "running past the end of a function");
  function->end = (uint32_t)program->code.count;
  for (uint32_t i = function->entry; i < function->end; i++) {
    struct instruction *at = &program->code.at[i];
    if (at->op >= OP_JUMP && at->op <= OP_SWITCH)
      resolve(emitter, &at->c);
    if (at->op >= OP_BRANCH_EQ && at->op <= OP_BRANCH_SLT)
      resolve(emitter, &at->result);
  }
  for (size_t i = emitter->first_case; i < program->cases.count; i++)
    resolve(emitter, &program->cases.at[i].target);
}

operand emit_register(struct emitter *emitter) {
  struct function *function = &VECTOR_LAST(emitter->program->functions);
  function->registers = (uint32_t)max_u64(function->registers, emitter->next_register + 1);
  return operand_register(emitter->next_register++);
}

static operand add(struct emitter *emitter, struct instruction instruction) {
  if (instruction.op != OP_LOAD && instruction.op != OP_STORE)
    instruction.shift =
        (uint8_t)(instruction.width && instruction.width < 64 ? 64 - instruction.width : 0);
  VECTOR_PUSH(emitter->program->code, instruction);
  VECTOR_PUSH(emitter->program->code_locations, emitter->location);
  return instruction.result;
}

void emit_into(struct emitter *emitter, enum opcode op, unsigned width, operand result, operand a,
               operand b) {
  add(emitter, (struct instruction){.op = op, .width = width, .result = result, .a = a, .b = b});
}

void emit_move(struct emitter *emitter, unsigned width, operand result, operand value) {
  emit_into(emitter, OP_MOVE, width, result, value, value);
}

operand emit_binary(struct emitter *emitter, enum opcode op, unsigned width, operand a, operand b) {
  operand result = emit_register(emitter);
  emit_into(emitter, op, width, result, a, b);
  return result;
}

operand emit_with(struct emitter *emitter, enum opcode op, unsigned width, operand a, uint64_t b) {
  return emit_binary(emitter, op, width, a, emit_number(emitter, b));
}

operand emit_select(struct emitter *emitter, unsigned width, operand condition, operand a,
                    operand b) {
  operand result = emit_binary(emitter, OP_SELECT, width, a, b);
  VECTOR_LAST(emitter->program->code).c = condition;
  return result;
}

operand emit_resize(struct emitter *emitter, unsigned from, unsigned to, operand value) {
  uint64_t number;
  if (emit_is_number(emitter, value, &number))
    return emit_number(emitter, number & width_mask(to));
  if (from == to)
    return value;
  operand result = emit_binary(emitter, to < from ? OP_TRUNCATE : OP_ZERO_EXTEND, to, value, value);
  VECTOR_LAST(emitter->program->code).extra = (uint16_t)from;
  return result;
}

operand emit_element(struct emitter *emitter, operand global, operand index, unsigned scale) {
  uint64_t number;
  if (emit_is_number(emitter, index, &number)) {
    struct value base = emitter->program->constants.at[operand_index(global)];
    return add_constant(emitter, value_pointer(base.bits + number * scale, base.tag));
  }
  operand result = emit_binary(emitter, OP_INDEX, POINTER_WIDTH, global, index);
  VECTOR_LAST(emitter->program->code).extra = 32;
  VECTOR_LAST(emitter->program->code).c = scale;
  return result;
}

void emit_load_into(struct emitter *emitter, unsigned width, operand result, operand pointer,
                    size_t offset) {
  emit_into(emitter, OP_LOAD, width, result, pointer, 0);
  VECTOR_LAST(emitter->program->code).c = (uint32_t)offset;
}

operand emit_load(struct emitter *emitter, unsigned width, operand pointer, size_t offset) {
  operand result = emit_register(emitter);
  emit_load_into(emitter, width, result, pointer, offset);
  return result;
}

void emit_store(struct emitter *emitter, unsigned width, operand pointer, size_t offset,
                operand value) {
  emit_into(emitter, OP_STORE, width, 0, pointer, value);
  VECTOR_LAST(emitter->program->code).c = (uint32_t)offset;
}

label emit_label(struct emitter *emitter) {
  VECTOR_PUSH(emitter->labels, 0);
  return (label)emitter->labels.count - 1;
}

void emit_place(struct emitter *emitter, label which) {
  emitter->labels.at[which] = (uint32_t)emitter->program->code.count;
}

void emit_jump(struct emitter *emitter, label target) {
  add(emitter, (struct instruction){.op = OP_JUMP, .c = target});
}

void emit_branch(struct emitter *emitter, enum opcode op, unsigned width, operand a, operand b,
                 label yes, label no) {
  emit_into(emitter, op, width, yes, a, b);
  VECTOR_LAST(emitter->program->code).c = no;
}

static label guard(struct emitter *emitter, enum opcode op, unsigned width, operand a, uint64_t b,
                   bool wanted) {
  label body = emit_label(emitter), end = emit_label(emitter);
  emit_branch(emitter, op, width, a, emit_number(emitter, b), wanted ? body : end,
              wanted ? end : body);
  VECTOR_LAST(emitter->program->code_locations) = 0;
  emit_place(emitter, body);
  return end;
}

label emit_if(struct emitter *emitter, enum opcode op, unsigned width, operand a, uint64_t b) {
  return guard(emitter, op, width, a, b, true);
}

label emit_unless(struct emitter *emitter, enum opcode op, unsigned width, operand a, uint64_t b) {
  return guard(emitter, op, width, a, b, false);
}

void emit_switch(struct emitter *emitter, unsigned width, operand value,
                 const struct switch_case *cases, size_t count, label otherwise) {
  struct program *program = emitter->program;
  emit_into(emitter, OP_SWITCH, width, (uint32_t)count, value, (uint32_t)program->cases.count);
  VECTOR_LAST(program->code).c = otherwise;
  for (size_t i = 0; i < count; i++)
    VECTOR_PUSH(program->cases, cases[i]);
}

static operand add_passing(struct emitter *emitter, struct instruction instruction,
                           const struct argument *arguments, size_t count) {
  struct program *program = emitter->program;
  instruction.width = (uint16_t)count;
  instruction.b = (uint32_t)program->operands.count;
  instruction.c = shape_of(emitter, arguments, count);
  for (size_t i = 0; i < count + CALL_LIVE_WORDS; i++)
    VECTOR_PUSH(program->operands, i < count ? arguments[i].value : 0);
  return add(emitter, instruction);
}

operand emit_call(struct emitter *emitter, uint32_t function, const struct argument *arguments,
                  size_t count) {
  const struct function *callee = &emitter->program->functions.at[function];
  assert(callee->parameters == shape_of(emitter, arguments, count));
  return add_passing(emitter,
                     (struct instruction){.op = OP_CALL,
                                          .extra = (uint16_t)callee->results,
                                          .result = callee->results ? emit_register(emitter) : 0,
                                          .a = function},
                     arguments, count);
}

void emit_builtin(struct emitter *emitter, const char *builtin, const struct argument *arguments,
                  size_t count) {
  add_passing(
      emitter,
      (struct instruction){.op = OP_BUILTIN, .a = program_builtin(emitter->program, builtin)},
      arguments, count);
}

operand emit_split(struct emitter *emitter, unsigned width, operand value) {
  struct instruction split = {.op = OP_BUILTIN,
                              .extra = (uint16_t)program_shape(emitter->program, &width, 1),
                              .result = emit_register(emitter),
                              .a = program_builtin(emitter->program, "split")};
  return add_passing(emitter, split, ARGUMENTS({value, width}));
}

void emit_return(struct emitter *emitter, operand value) {
  uint32_t results = VECTOR_LAST(emitter->program->functions).results;
  struct argument result = {value, results ? program_widths(emitter->program, results)[0] : 0};
  add_passing(emitter, (struct instruction){.op = OP_RETURN}, &result, results != 0);
}

void emit_unsupported(struct emitter *emitter, const char *why) {
  struct program *program = emitter->program;
  add(emitter, (struct instruction){.op = OP_UNSUPPORTED, .b = (uint32_t)program->messages.count});
  VECTOR_PUSH(program->messages, names_intern(&program->names, why));
}
