// The bytecode builder, through which every front end writes its code, a function at a time.
//
// This file has functions, labels, control flow and calls. operations.h has what computes a value.
#pragma once
#include "base/outcomes.h"
#include "ir/builder/data.h"

typedef uint32_t label;

// Zeroed but for `program`, it is ready for use.
struct emitter {
  struct program *program;
  uint32_t location;      // of what is emitted next
  uint32_t next_register; // lower it to use temporaries again
  // Chooses the register for an operation's result. If it is NULL, each gets the next one.
  operand (*result_register)(struct emitter *emitter);
  uint64_t busy; // which of the function's `temporaries` are in use

  uint32_t function, entry, registers; // of the open function
  u32_vector labels;                   // each with its instruction
  u32_vector arguments, widths;        // of the call that is being built
  uint32_t floats;                     // as in struct shape
};

struct argument {
  operand value;
  uint32_t width;
};

// The last two arguments of a call, from a list of {value, width}.
#define ARGUMENTS(...) \
  (struct argument[]){__VA_ARGS__}, COUNT_OF(((struct argument[]){__VA_ARGS__}))

void emitter_free(struct emitter *emitter);

// Starts the code of one of the program's functions. Its parameters are its first registers.
void emit_open(struct emitter *emitter, uint32_t function);
// Adds a function of the runtime and opens it, and gives each parameter its register. `result` is a
// width, or 0.
uint32_t emit_begin(struct emitter *emitter, const char *name, struct argument *parameters,
                    size_t count, uint32_t result);
// Its last instruction must not go on to a next one.
void emit_end(struct emitter *emitter);

// They are consecutive, and start as zeros in a new frame.
operand emit_registers(struct emitter *emitter, uint32_t count);
static inline operand emit_register(struct emitter *emitter) { return emit_registers(emitter, 1); }

// Its targets are labels.
void emit(struct emitter *emitter, struct instruction instruction);
// Gives it a register for its result, which is returned.
operand emit_compute(struct emitter *emitter, struct instruction instruction);
// The number that the next instruction will have.
static inline uint32_t emit_position(const struct emitter *emitter) {
  return (uint32_t)emitter->program->code.count;
}
// Takes back the instructions from that position on, and any arguments that have been passed.
void emit_rewind(struct emitter *emitter, uint32_t position);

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
// The cases' targets are labels. With evenly spaced values, it is a computed jump that takes
// constant time.
void emit_switch(struct emitter *emitter, unsigned width, operand value,
                 const struct switch_case *cases, size_t count, label otherwise);
// An exception from the last instruction goes to the handler, which must not read its results.
void emit_unwind(struct emitter *emitter, label handler);
void emit_fault(struct emitter *emitter, enum finding_kind kind, const char *message);
// The path is lost, for that reason.
void emit_unsupported(struct emitter *emitter, const char *why);

// A call, a builtin or a return is built by passing each argument, and then giving the instruction
// those and the shape of its results.
void emit_pass(struct emitter *emitter, operand argument, unsigned width);
struct instruction emit_with_arguments(struct emitter *emitter, struct instruction instruction,
                                       uint32_t results);
// These do all that. A result is returned if there is one; `result` is its width, or 0.
operand emit_call(struct emitter *emitter, uint32_t function, const struct argument *arguments,
                  size_t count);
operand emit_builtin(struct emitter *emitter, const char *builtin, unsigned result,
                     const struct argument *arguments, size_t count);
// `value` is ignored by a function with no result.
void emit_return(struct emitter *emitter, operand value);
