// Writes bytecode, a function at a time. It knows nothing of LC-3.
#pragma once
#include "ir/program.h"

typedef uint32_t label;

struct emitter {
  struct program *program;
  uint32_t location;      // of what is emitted next
  uint32_t next_register; // lower it to use temporaries again
  size_t first_case;
  u32_vector labels; // of the open function, each with its instruction
  struct map numbers;
};

struct argument {
  operand value;
  uint32_t width;
};

// The last two arguments of a call, from a list of {value, width}.
#define ARGUMENTS(...) \
  (struct argument[]){__VA_ARGS__}, COUNT_OF(((struct argument[]){__VA_ARGS__}))

void emitter_free(struct emitter *emitter);

// The global takes `bytes` over, which may be NULL for zeros. Returns a pointer to it.
operand emit_global(struct emitter *emitter, const char *layout, uint64_t size, uint8_t *bytes);
operand emit_text(struct emitter *emitter, const char *text);
operand emit_number(struct emitter *emitter, uint64_t number);
// Whether the operand is a constant, and then which.
bool emit_is_number(const struct emitter *emitter, operand which, uint64_t *number);

// Opens a function, and gives each parameter its register. `result` is a width, or 0.
uint32_t emit_begin(struct emitter *emitter, const char *name, struct argument *parameters,
                    size_t count, uint32_t result);
void emit_end(struct emitter *emitter);
// It starts as zero in a new frame.
operand emit_register(struct emitter *emitter);

void emit_into(struct emitter *emitter, enum opcode op, unsigned width, operand result, operand a,
               operand b);
void emit_move(struct emitter *emitter, unsigned width, operand result, operand value);
operand emit_binary(struct emitter *emitter, enum opcode op, unsigned width, operand a, operand b);
operand emit_with(struct emitter *emitter, enum opcode op, unsigned width, operand a, uint64_t b);
operand emit_select(struct emitter *emitter, unsigned width, operand condition, operand a,
                    operand b);
// Truncates, or extends with zeros.
operand emit_resize(struct emitter *emitter, unsigned from, unsigned to, operand value);
// A pointer into a global, by an index of 32 bits.
operand emit_element(struct emitter *emitter, operand global, operand index, unsigned scale);
void emit_load_into(struct emitter *emitter, unsigned width, operand result, operand pointer,
                    size_t offset);
operand emit_load(struct emitter *emitter, unsigned width, operand pointer, size_t offset);
void emit_store(struct emitter *emitter, unsigned width, operand pointer, size_t offset,
                operand value);

label emit_label(struct emitter *emitter);
void emit_place(struct emitter *emitter, label which);
void emit_jump(struct emitter *emitter, label target);
// `op` is OP_BRANCH_EQ, OP_BRANCH_ULT or OP_BRANCH_SLT.
void emit_branch(struct emitter *emitter, enum opcode op, unsigned width, operand a, operand b,
                 label yes, label no);
// What comes before the label that is returned runs only if the comparison holds, or does not. The
// branch is on no line, so that coverage counts only the program's own.
label emit_if(struct emitter *emitter, enum opcode op, unsigned width, operand a, uint64_t b);
label emit_unless(struct emitter *emitter, enum opcode op, unsigned width, operand a, uint64_t b);
// The cases' targets are labels, and their values ascend.
void emit_switch(struct emitter *emitter, unsigned width, operand value,
                 const struct switch_case *cases, size_t count, label otherwise);

operand emit_call(struct emitter *emitter, uint32_t function, const struct argument *arguments,
                  size_t count);
void emit_builtin(struct emitter *emitter, const char *builtin, const struct argument *arguments,
                  size_t count);
// A concrete copy of the value, for which the path forks as need be.
operand emit_split(struct emitter *emitter, unsigned width, operand value);
// `value` is ignored by a function with no result.
void emit_return(struct emitter *emitter, operand value);
// The path is lost, for that reason.
void emit_unsupported(struct emitter *emitter, const char *why);
