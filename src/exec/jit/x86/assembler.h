// Encodes the few forms of x86-64 instructions that the compiler uses.
#pragma once
#include "base/vector.h"

#include <stdbool.h>

enum {
  RAX,
  RCX,
  RDX,
  RBX,
  RSP,
  RBP,
  RSI,
  RDI,
  R8,
  R9,
  R10,
  R11,
  R12,
  R13,
  R14,
  R15,
  XMM0,
};
enum { XMM14 = XMM0 + 14, XMM15 };

// A register, memory, or a number. Only x86_move takes a number as it is.
struct place {
  enum { IN_REGISTER, IN_MEMORY, IMMEDIATE } kind;
  int8_t base, index; // the register; and -1 for no index
  uint8_t scale;      // an exponent
  int64_t number;     // or the displacement
};

static inline struct place in_register(int reg) {
  return (struct place){IN_REGISTER, (int8_t)reg, -1, 0, 0};
}
static inline struct place at_offset(int base, int64_t offset) {
  return (struct place){IN_MEMORY, (int8_t)base, -1, 0, offset};
}
static inline struct place at_index(int base, int index, unsigned scale, int64_t offset) {
  return (struct place){IN_MEMORY, (int8_t)base, (int8_t)index, (uint8_t)scale, offset};
}
static inline struct place immediate(uint64_t number) {
  return (struct place){IMMEDIATE, -1, -1, 0, (int64_t)number};
}
static inline bool is_general(struct place place) {
  return place.kind == IN_REGISTER && place.base < XMM0;
}
static inline bool is_vector(struct place place) {
  return place.kind == IN_REGISTER && place.base >= XMM0;
}
static inline bool places_are_same(struct place a, struct place b) {
  return a.kind == b.kind && a.base == b.base && a.index == b.index && a.number == b.number;
}
static inline bool fits_32_bits(int64_t number) { return number == (int32_t)number; }

// An opcode has its prefix in bits 16 to 23, and 0x0F in bits 8 to 15 if it has that.
enum x86_opcode {
  X86_MOVE_TO_MEMORY = 0x89,
  X86_MOVE = 0x8B,
  X86_MOVE_NUMBER = 0xC7,
  X86_LEA = 0x8D,
  X86_TEST = 0x85,
  X86_MOVSXD = 0x63,
  X86_MOVZX8 = 0x0FB6,
  X86_MOVZX16 = 0x0FB7,
  X86_MOVSX8 = 0x0FBE,
  X86_MOVSX16 = 0x0FBF,
  X86_IMUL = 0x0FAF,
  X86_IMUL_NUMBER = 0x69,
  X86_SHIFT = 0xD3,
  X86_SHIFT_NUMBER = 0xC1,
  X86_UNARY = 0xF7,
  X86_INDIRECT = 0xFF,
  X86_CMOV = 0x0F40,
  X86_SET = 0x0F90,
  X86_BIT_NUMBER = 0x0FBA,
  X86_BSF = 0x0FBC,
  X86_BSR = 0x0FBD,
  X86_POPCNT = 0xF30FB8,
  X86_TO_VECTOR = 0x660F6E,
  X86_FROM_VECTOR = 0x660F7E,
  X86_MOVAPS = 0x0F28,
  X86_XORPS = 0x0F57,
  // These take the prefix of their width.
  X86_SQRT = 0x0F51,
  X86_FADD = 0x0F58,
  X86_FMUL = 0x0F59,
  X86_FCONVERT = 0x0F5A,
  X86_FSUB = 0x0F5C,
  X86_FDIV = 0x0F5E,
  X86_FROM_INTEGER = 0x0F2A,
  X86_TO_INTEGER = 0x0F2C,
  X86_FCOMPARE = 0x0FC2,
  X86_UCOMIS = 0x0F2E,
};
// These go in the place of the register.
enum { X86_ADD = 0, X86_OR = 1, X86_AND = 4, X86_SUB = 5, X86_XOR = 6, X86_CMP = 7 };
enum { X86_ROR = 1, X86_SHL = 4, X86_SHR = 5, X86_SAR = 7 };
enum { X86_TEST_NUMBER = 0, X86_MUL = 4, X86_DIV = 6, X86_IDIV = 7 };
enum { X86_CALL = 2, X86_JMP = 4, X86_BTC = 7 };

// The lowest bit negates one.
enum condition_code {
  CC_O = 0,
  CC_B = 2,
  CC_AE = 3,
  CC_E = 4,
  CC_NE = 5,
  CC_BE = 6,
  CC_A = 7,
  CC_S = 8,
  CC_L = 12,
  CC_GE = 13,
  CC_LE = 14,
  CC_G = 15,
  CC_ALWAYS = 16,
};

typedef uint32_t x86_label;

// Zeroed but for `address`, it is ready for use.
struct assembler {
  uint64_t address; // at which the code will be
  byte_vector bytes;
  u32_vector labels; // their offsets
  VECTOR(struct fixup { uint32_t offset, label, from; }) fixups;
};

void x86_number(struct assembler *assembler, uint64_t number, unsigned bytes);
// `width` is the operands', in bits. One of 8 makes an opcode that has a form for bytes take that.
void x86_op(struct assembler *assembler, unsigned opcode, unsigned width, int reg,
            struct place place);
// The same, with a number after it that is as wide, or 32 bits.
void x86_op_number(struct assembler *assembler, unsigned opcode, unsigned width, int reg,
                   struct place place, int64_t number);
// X86_ADD and its kin. Not both are in memory, and a number fits 32 bits.
void x86_alu(struct assembler *assembler, unsigned operation, unsigned width, struct place to,
             struct place from);
void x86_shift(struct assembler *assembler, unsigned operation, unsigned width, int reg,
               unsigned count);
// Moves 64 bits between any two places, perhaps through `scratch`. It leaves the flags alone.
void x86_move(struct assembler *assembler, struct place to, struct place from, int scratch);
// These two move fewer, between memory and a register. A load extends with zeros.
void x86_load(struct assembler *assembler, unsigned width, int reg, struct place from);
void x86_store(struct assembler *assembler, unsigned width, struct place to, struct place from,
               int scratch);

x86_label x86_new_label(struct assembler *assembler);
void x86_bind(struct assembler *assembler, x86_label label);
void x86_jump(struct assembler *assembler, enum condition_code condition, x86_label label);
// The distance to the label, in 32 bits, from that offset in the code.
void x86_distance(struct assembler *assembler, x86_label label, uint32_t from);
void x86_call(struct assembler *assembler, uint64_t address);
void x86_align(struct assembler *assembler, unsigned bytes);
// Fills in the jumps.
void x86_finish(struct assembler *assembler);
void assembler_free(struct assembler *assembler);
