// Arithmetic and conversions.
#include "frontends/jvm/lower/lowering.h"

#include <string.h>

static bool is_float(char kind) { return kind == 'F' || kind == 'D'; }

static void lower_division(struct lowering *lowering, enum opcode op, char kind) {
  operand b = pop(lowering, kind), a = pop(lowering, kind);
  push(lowering, kind,
       emit_compute(&lowering->emitter, (struct instruction){.op = op,
                                                             .flags = FLAG_WRAPS,
                                                             .width = (uint16_t)kind_width(kind),
                                                             .a = a,
                                                             .b = b}));
  may_throw(lowering);
}

static void lower_binary(struct lowering *lowering, unsigned row, char kind) {
  static const enum opcode integer_ops[] = {OP_ADD, OP_SUB, OP_MUL, OP_SDIV, OP_SREM};
  struct emitter *emitter = &lowering->emitter;
  unsigned width = kind_width(kind);
  if (is_float(kind) && integer_ops[row] == OP_SREM) {
    call_named(lowering, MACHINE_PACKAGE "Numbers", "remainder", kind == 'F' ? "(FF)F" : "(DD)D");
  } else if (!is_float(kind) && integer_ops[row] >= OP_SDIV) {
    lower_division(lowering, integer_ops[row], kind);
  } else {
    operand b = pop(lowering, kind), a = pop(lowering, kind);
    push(lowering, kind,
         is_float(kind) ? emit_term(emitter, TERM_FADD + row, width, width, a, b)
                        : emit_binary(emitter, integer_ops[row], width, a, b));
  }
}

void lower_operator(struct lowering *lowering, enum jvm_opcode opcode) {
  static const enum opcode bit_ops[] = {OP_SHL, OP_ASHR, OP_LSHR, OP_AND, OP_OR, OP_XOR};
  struct emitter *emitter = &lowering->emitter;
  char kind = opcode < JVM_ISHL ? "IJFD"[opcode % 4] : "IJ"[opcode % 2];
  unsigned width = kind_width(kind);
  if (opcode < JVM_INEG) {
    lower_binary(lowering, (opcode - JVM_IADD) / 4, kind);
  } else if (opcode < JVM_ISHL) {
    operand a = pop(lowering, kind);
    push(lowering, kind,
         is_float(kind) ? emit_with(emitter, OP_XOR, width, a, width_sign(width))
                        : emit_binary(emitter, OP_SUB, width, emit_number(emitter, 0), a));
  } else {
    operand b = opcode < JVM_IAND ? emit_resize(emitter, pop(lowering, 'I'), 32, width, false)
                                  : pop(lowering, kind);
    push(lowering, kind,
         emit_binary(emitter, bit_ops[(opcode - JVM_ISHL) / 2], width, pop(lowering, kind), b));
  }
}

// The term gives the least integer for what does not fit, and Java the nearest, or 0 for a NaN.
static operand float_to_integer(struct emitter *emitter, operand value, unsigned from,
                                unsigned to) {
  operand cut = emit_term(emitter, TERM_FLOAT_TO_SIGNED, from, to, value, value);
  operand is_large =
      emit_binary(emitter, OP_AND, 1, emit_with(emitter, OP_EQ, to, cut, width_sign(to)),
                  emit_term(emitter, TERM_FLT, from, 1, emit_number(emitter, 0), value));
  operand nearest =
      emit_select(emitter, to, is_large, emit_number(emitter, width_sign(to) - 1), cut);
  return emit_select(emitter, to, emit_term(emitter, TERM_FEQ, from, 1, value, value), nearest,
                     emit_number(emitter, 0));
}

void lower_conversion(struct lowering *lowering, char from, char to) {
  struct emitter *emitter = &lowering->emitter;
  unsigned old = kind_width(from), width = kind_width(to);
  operand value = pop(lowering, from);
  unsigned narrow = to == 'B' ? 8 : 16;
  if (from == to) {
    push(lowering, to, value);
  } else if (is_float(to)) {
    push(lowering, to,
         emit_term(emitter, is_float(from) ? TERM_FLOAT_TO_FLOAT : TERM_SIGNED_TO_FLOAT, old, width,
                   value, value));
  } else if (is_float(from)) {
    push(lowering, to, float_to_integer(emitter, value, old, width));
  } else if (strchr("BCS", to)) {
    push(lowering, to,
         emit_resize(emitter, emit_resize(emitter, value, old, narrow, false), narrow, 32,
                     to != 'C'));
  } else {
    push(lowering, to, emit_resize(emitter, value, old, width, true));
  }
}
