// The instructions that compute a value or use memory. Those that return an operand have chosen a
// register for their result.
#pragma once
#include "ir/builder/emitter.h"

static inline operand emit_number(struct emitter *emitter, uint64_t number) {
  return program_constant(emitter->program, value_word(number));
}
// A pointer to a new variable, which takes `bytes` over. They may be NULL for zeros.
operand emit_global(struct emitter *emitter, const char *layout, uint64_t size, uint8_t *bytes);
operand emit_text(struct emitter *emitter, const char *text);

void emit_into(struct emitter *emitter, enum opcode op, unsigned width, operand result, operand a,
               operand b);
void emit_move(struct emitter *emitter, unsigned width, operand result, operand value);
operand emit_binary(struct emitter *emitter, enum opcode op, unsigned width, operand a, operand b);
operand emit_with(struct emitter *emitter, enum opcode op, unsigned width, operand a, uint64_t b);
// A float operation or an overflow test, on operands of `from` bits.
operand emit_term(struct emitter *emitter, enum term_op op, unsigned from, unsigned to, operand a,
                  operand b);
operand emit_select(struct emitter *emitter, unsigned width, operand condition, operand a,
                    operand b);
operand emit_resize(struct emitter *emitter, operand value, unsigned from, unsigned to,
                    bool is_signed);
// A concrete copy of the value, for which the path forks as need be.
operand emit_split(struct emitter *emitter, unsigned width, operand value);

// A pointer into a variable, by an index of 32 bits.
operand emit_element(struct emitter *emitter, operand global, operand index, unsigned scale);
void emit_load_into(struct emitter *emitter, unsigned width, operand result, operand pointer,
                    size_t offset);
operand emit_load(struct emitter *emitter, unsigned width, operand pointer, size_t offset);
void emit_store(struct emitter *emitter, unsigned width, operand pointer, size_t offset,
                operand value);
