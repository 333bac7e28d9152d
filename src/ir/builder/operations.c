#include "ir/builder/operations.h"

#include <string.h>

operand emit_global(struct emitter *emitter, const char *layout, uint64_t size, uint8_t *bytes) {
  struct program *program = emitter->program;
  struct site site = {.name = "", .layout = names_intern(&program->names, layout)};
  program_add_global(program, size, 1, program_add_site(program, site));
  VECTOR_LAST(program->globals).bytes = bytes;
  return program_constant(program, global_start(&VECTOR_LAST(program->globals)));
}

operand emit_text(struct emitter *emitter, const char *text) {
  return emit_global(emitter, "", strlen(text) + 1, (uint8_t *)xstrdup(text));
}

void emit_into(struct emitter *emitter, enum opcode op, unsigned width, operand result, operand a,
               operand b) {
  emit(emitter, (struct instruction){.op = op, .width = width, .result = result, .a = a, .b = b});
}

void emit_move(struct emitter *emitter, unsigned width, operand result, operand value) {
  emit_into(emitter, OP_MOVE, width, result, value, value);
}

operand emit_binary(struct emitter *emitter, enum opcode op, unsigned width, operand a, operand b) {
  return emit_compute(emitter, (struct instruction){.op = op, .width = width, .a = a, .b = b});
}

operand emit_with(struct emitter *emitter, enum opcode op, unsigned width, operand a, uint64_t b) {
  return emit_binary(emitter, op, width, a, program_integer(emitter->program, width, b));
}

operand emit_term(struct emitter *emitter, enum term_op op, unsigned from, unsigned to, operand a,
                  operand b) {
  return emit_compute(
      emitter,
      (struct instruction){.op = OP_TERM, .width = to, .extra = from, .a = a, .b = b, .c = op});
}

operand emit_select(struct emitter *emitter, unsigned width, operand condition, operand a,
                    operand b) {
  return emit_compute(
      emitter,
      (struct instruction){.op = OP_SELECT, .width = width, .a = a, .b = b, .c = condition});
}

operand emit_resize(struct emitter *emitter, operand value, unsigned from, unsigned to,
                    bool is_signed) {
  uint64_t bits;
  if (from == to)
    return value;
  if (!is_signed && program_is_word(emitter->program, value, &bits))
    return program_integer(emitter->program, to, bits);
  enum opcode op = to < from ? OP_TRUNCATE : is_signed ? OP_SIGN_EXTEND : OP_ZERO_EXTEND;
  return emit_compute(emitter,
                      (struct instruction){.op = op, .width = to, .extra = from, .a = value});
}

operand emit_split(struct emitter *emitter, unsigned width, operand value) {
  return emit_builtin(emitter, "split", width, ARGUMENTS({value, width}));
}

operand emit_element(struct emitter *emitter, operand global, operand index, unsigned scale) {
  struct program *program = emitter->program;
  uint64_t number;
  if (operand_is_constant(global) && program_is_word(program, index, &number)) {
    struct value base = program->constants.at[operand_index(global)];
    return program_constant(program, value_pointer(base.bits + number * scale, base.tag));
  }
  return emit_compute(emitter, (struct instruction){.op = OP_INDEX,
                                                    .width = 8 * program->pointer_bytes,
                                                    .extra = 32,
                                                    .a = global,
                                                    .b = index,
                                                    .c = scale});
}

void emit_load_into(struct emitter *emitter, unsigned width, operand result, operand pointer,
                    size_t offset) {
  emit(emitter, (struct instruction){
                    .op = OP_LOAD, .width = width, .result = result, .a = pointer, .c = offset});
}

operand emit_load(struct emitter *emitter, unsigned width, operand pointer, size_t offset) {
  return emit_compute(
      emitter, (struct instruction){.op = OP_LOAD, .width = width, .a = pointer, .c = offset});
}

void emit_store(struct emitter *emitter, unsigned width, operand pointer, size_t offset,
                operand value) {
  emit(emitter,
       (struct instruction){.op = OP_STORE, .width = width, .a = pointer, .b = value, .c = offset});
}
