#include "ir/builder/emitter.h"

#include <assert.h>

void emitter_free(struct emitter *emitter) {
  VECTOR_FREE(emitter->labels);
  VECTOR_FREE(emitter->arguments);
  VECTOR_FREE(emitter->widths);
}

void emit_open(struct emitter *emitter, uint32_t function) {
  emitter->function = function;
  emitter->entry = emit_position(emitter);
  emitter->labels.count = emitter->registers = emitter->next_register = 0;
}

static void pass_all(struct emitter *emitter, const struct argument *arguments, size_t count) {
  for (size_t i = 0; i < count; i++)
    emit_pass(emitter, arguments[i].value, arguments[i].width);
}

static void drop_arguments(struct emitter *emitter) {
  emitter->arguments.count = emitter->widths.count = emitter->floats = 0;
}

uint32_t emit_begin(struct emitter *emitter, const char *name, struct argument *parameters,
                    size_t count, uint32_t result) {
  struct program *program = emitter->program;
  pass_all(emitter, parameters, count);
  VECTOR_PUSH(program->functions,
              (struct function){.name = names_intern(&program->names, name),
                                .parameters = program_shape(program, emitter->widths.at, count),
                                .results = program_shape(program, &result, result != 0),
                                .in_runtime = true});
  drop_arguments(emitter);
  emit_open(emitter, (uint32_t)program->functions.count - 1);
  emitter->location = 0;
  for (size_t i = 0; i < count; i++)
    parameters[i].value = emit_register(emitter);
  return emitter->function;
}

static void resolve(const struct emitter *emitter, uint32_t *target) {
  assert(*target < emitter->labels.count && emitter->labels.at[*target]);
  *target = emitter->labels.at[*target];
}

void emit_end(struct emitter *emitter) {
  struct program *program = emitter->program;
  struct function *function = &program->functions.at[emitter->function];
  function->entry = emitter->entry;
  function->end = emit_position(emitter);
  function->registers = emitter->registers;
  VECTOR_PUSH(program->lowered, emitter->function);
  for (uint32_t i = function->entry; i < function->end; i++) {
    struct instruction *at = &program->code.at[i];
    if (at->op >= OP_JUMP && at->op <= OP_SWITCH)
      resolve(emitter, &at->c);
    if (at->op >= OP_BRANCH_EQ && at->op <= OP_BRANCH_SLT)
      resolve(emitter, &at->result);
    for (uint32_t each = 0; at->op == OP_SWITCH && each < at->result; each++)
      resolve(emitter, &program->cases.at[at->b + each].target);
  }
}

operand emit_registers(struct emitter *emitter, uint32_t count) {
  emitter->next_register += count;
  emitter->registers = (uint32_t)max_u64(emitter->registers, emitter->next_register);
  return operand_register(emitter->next_register - count);
}

void emit(struct emitter *emitter, struct instruction instruction) {
  if (instruction.op != OP_LOAD && instruction.op != OP_STORE)
    instruction.shift = instruction.width && instruction.width <= 64 ? 64 - instruction.width : 0;
  VECTOR_PUSH(emitter->program->code, instruction);
  VECTOR_PUSH(emitter->program->code_locations, emitter->location);
}

operand emit_compute(struct emitter *emitter, struct instruction instruction) {
  instruction.result =
      (emitter->result_register ? emitter->result_register : emit_register)(emitter);
  emit(emitter, instruction);
  return instruction.result;
}

void emit_rewind(struct emitter *emitter, uint32_t position) {
  emitter->program->code.count = emitter->program->code_locations.count = position;
  drop_arguments(emitter);
}

label emit_label(struct emitter *emitter) {
  VECTOR_PUSH(emitter->labels, 0);
  return (label)emitter->labels.count - 1;
}

void emit_place(struct emitter *emitter, label which) {
  emitter->labels.at[which] = emit_position(emitter);
}

void emit_jump(struct emitter *emitter, label target) {
  emit(emitter, (struct instruction){.op = OP_JUMP, .c = target});
}

void emit_branch(struct emitter *emitter, enum opcode op, unsigned width, operand a, operand b,
                 label yes, label no) {
  emit(emitter,
       (struct instruction){.op = op, .width = width, .result = yes, .a = a, .b = b, .c = no});
}

static label guard(struct emitter *emitter, enum opcode op, unsigned width, operand a, uint64_t b,
                   bool wanted) {
  label body = emit_label(emitter), end = emit_label(emitter);
  emit_branch(emitter, op, width, a, program_integer(emitter->program, width, b),
              wanted ? body : end, wanted ? end : body);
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

static int compare_cases(const void *left, const void *right) {
  uint64_t a = ((const struct switch_case *)left)->value;
  uint64_t b = ((const struct switch_case *)right)->value;
  return (a > b) - (a < b);
}

// As an OP_SWITCH's `extra`.
static uint16_t spacing_of(const struct switch_case *cases, size_t count) {
  uint64_t spacing = count > 1 ? cases[1].value - cases[0].value : 0;
  for (size_t i = 2; i < count && spacing; i++)
    spacing = cases[i].value - cases[i - 1].value == spacing ? spacing : 0;
  return spacing && !(spacing & (spacing - 1)) ? (uint16_t)(1 + __builtin_ctzll(spacing)) : 0;
}

void emit_switch(struct emitter *emitter, unsigned width, operand value,
                 const struct switch_case *cases, size_t count, label otherwise) {
  struct program *program = emitter->program;
  size_t first = program->cases.count;
  for (size_t i = 0; i < count; i++)
    VECTOR_PUSH(program->cases, cases[i]);
  if (count)
    qsort(program->cases.at + first, count, sizeof *cases, compare_cases);
  emit(emitter,
       (struct instruction){.op = OP_SWITCH,
                            .width = width,
                            .extra = count ? spacing_of(program->cases.at + first, count) : 0,
                            .result = count,
                            .a = value,
                            .b = first,
                            .c = otherwise});
}

void emit_unwind(struct emitter *emitter, label handler) {
  emit(emitter, (struct instruction){.op = OP_UNWIND, .c = handler});
}

void emit_fault(struct emitter *emitter, enum finding_kind kind, const char *message) {
  emit(emitter, (struct instruction){
                    .op = OP_FAULT, .a = kind, .b = program_message(emitter->program, message)});
}

void emit_unsupported(struct emitter *emitter, const char *why) {
  emit(emitter,
       (struct instruction){.op = OP_UNSUPPORTED, .b = program_message(emitter->program, why)});
}

void emit_pass(struct emitter *emitter, operand argument, unsigned width) {
  VECTOR_PUSH(emitter->arguments, argument);
  VECTOR_PUSH(emitter->widths, width);
}

struct instruction emit_with_arguments(struct emitter *emitter, struct instruction instruction,
                                       uint32_t results) {
  struct program *program = emitter->program;
  instruction.extra = (uint16_t)results;
  instruction.width = (uint16_t)emitter->arguments.count;
  instruction.b = (uint32_t)program->operands.count;
  instruction.c = program_call_shape(program, emitter->widths.at, instruction.width,
                                     instruction.op == OP_CALL ? emitter->floats : 0);
  VECTOR_EACH (argument, emitter->arguments)
    VECTOR_PUSH(program->operands, *argument);
  if (instruction.op != OP_RETURN) {
    VECTOR_PUSH(program->operands, (uint32_t)emitter->busy);
    VECTOR_PUSH(program->operands, (uint32_t)(emitter->busy >> 32));
  }
  drop_arguments(emitter);
  return instruction;
}

static operand emit_passing(struct emitter *emitter, struct instruction instruction,
                            uint32_t results, const struct argument *arguments, size_t count) {
  pass_all(emitter, arguments, count);
  instruction = emit_with_arguments(emitter, instruction, results);
  if (results)
    return emit_compute(emitter, instruction);
  emit(emitter, instruction);
  return 0;
}

operand emit_call(struct emitter *emitter, uint32_t function, const struct argument *arguments,
                  size_t count) {
  return emit_passing(emitter, (struct instruction){.op = OP_CALL, .a = function},
                      emitter->program->functions.at[function].results, arguments, count);
}

operand emit_builtin(struct emitter *emitter, const char *builtin, unsigned result,
                     const struct argument *arguments, size_t count) {
  struct instruction call = {.op = OP_BUILTIN, .a = program_builtin(emitter->program, builtin)};
  return emit_passing(emitter, call, program_shape(emitter->program, &result, result != 0),
                      arguments, count);
}

void emit_return(struct emitter *emitter, operand value) {
  uint32_t results = emitter->program->functions.at[emitter->function].results;
  struct argument result = {value, results ? program_widths(emitter->program, results)[0] : 0};
  emit_passing(emitter, (struct instruction){.op = OP_RETURN}, 0, &result, results != 0);
}
