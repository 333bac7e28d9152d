#include "exec/jit/x86/assembler.h"

#include <string.h>

void x86_number(struct assembler *assembler, uint64_t number, unsigned bytes) {
  VECTOR_RESERVE(assembler->bytes, assembler->bytes.count + sizeof number);
  memcpy(assembler->bytes.at + assembler->bytes.count, &number, sizeof number);
  assembler->bytes.count += bytes;
}

static void put(struct assembler *assembler, unsigned byte) { x86_number(assembler, byte, 1); }

static void put_address(struct assembler *assembler, unsigned reg, struct place place) {
  unsigned base = place.base & 7, mode = !place.number && base != RBP           ? 0
                                         : place.number == (int8_t)place.number ? 1
                                                                                : 2;
  bool has_index_byte = place.index >= 0 || base == RSP;
  put(assembler, mode << 6 | reg << 3 | (has_index_byte ? RSP : base));
  if (has_index_byte)
    put(assembler,
        (unsigned)place.scale << 6 | (place.index >= 0 ? place.index & 7 : RSP) << 3 | base);
  x86_number(assembler, (uint64_t)place.number, mode * mode);
}

void x86_op(struct assembler *assembler, unsigned opcode, unsigned width, int reg,
            struct place place) {
  unsigned rex = (width == 64) << 3 | (reg & 8) >> 1 |
                 (place.index >= 0 ? place.index & 8 : 0) >> 2 | (place.base & 8) >> 3;
  if (width == 16)
    put(assembler, 0x66);
  if (opcode >> 16)
    put(assembler, opcode >> 16);
  if (rex || width == 8 || opcode == X86_MOVZX8 || opcode == X86_MOVSX8)
    put(assembler, 0x40 | rex);
  if (opcode >> 8 & 0xff)
    put(assembler, 0x0F);
  put(assembler, opcode - (width == 8));
  if (place.kind == IN_REGISTER)
    put(assembler, 0xC0 | (reg & 7) << 3 | (place.base & 7));
  else
    put_address(assembler, reg & 7, place);
}

void x86_op_number(struct assembler *assembler, unsigned opcode, unsigned width, int reg,
                   struct place place, int64_t number) {
  x86_op(assembler, opcode, width, reg, place);
  x86_number(assembler, (uint64_t)number, (unsigned)min_u64(width / 8, 4));
}

void x86_alu(struct assembler *assembler, unsigned operation, unsigned width, struct place to,
             struct place from) {
  int64_t number = (int32_t)from.number;
  if (from.kind == IMMEDIATE && width > 8 && number == (int8_t)number) {
    x86_op(assembler, 0x83, width, (int)operation, to);
    put(assembler, (unsigned)number);
  } else if (from.kind == IMMEDIATE) {
    x86_op_number(assembler, 0x81, width, (int)operation, to, number);
  } else if (to.kind == IN_REGISTER) {
    x86_op(assembler, operation << 3 | 3, width, to.base, from);
  } else {
    x86_op(assembler, operation << 3 | 1, width, from.base, to);
  }
}

void x86_shift(struct assembler *assembler, unsigned operation, unsigned width, int reg,
               unsigned count) {
  x86_op(assembler, X86_SHIFT_NUMBER, width, (int)operation, in_register(reg));
  put(assembler, count);
}

static void move_number(struct assembler *assembler, int reg, int64_t number) {
  bool is_wide = (uint64_t)number >> 32;
  if (is_wide && fits_32_bits(number)) {
    x86_op_number(assembler, X86_MOVE_NUMBER, 64, 0, in_register(reg), number);
    return;
  }
  if (is_wide || reg >= R8)
    put(assembler, 0x40 | is_wide << 3 | reg >> 3);
  put(assembler, 0xB8 | (reg & 7));
  x86_number(assembler, (uint64_t)number, is_wide ? 8 : 4);
}

void x86_move(struct assembler *assembler, struct place to, struct place from, int scratch) {
  if (places_are_same(to, from))
    return;
  if (to.kind == IN_MEMORY) {
    x86_store(assembler, 64, to, from, scratch);
  } else if (from.kind == IMMEDIATE && is_general(to)) {
    move_number(assembler, to.base, from.number);
  } else if (from.kind == IMMEDIATE && !from.number) {
    x86_op(assembler, X86_XORPS, 32, to.base, to);
  } else if (from.kind == IMMEDIATE) {
    move_number(assembler, scratch, from.number);
    x86_load(assembler, 64, to.base, in_register(scratch));
  } else if (is_vector(from)) {
    x86_op(assembler, is_vector(to) ? X86_MOVAPS : X86_FROM_VECTOR, is_vector(to) ? 32 : 64,
           is_vector(to) ? to.base : from.base, is_vector(to) ? from : to);
  } else {
    x86_load(assembler, 64, to.base, from);
  }
}

void x86_load(struct assembler *assembler, unsigned width, int reg, struct place from) {
  x86_op(assembler,
         reg >= XMM0   ? X86_TO_VECTOR
         : width == 8  ? X86_MOVZX8
         : width == 16 ? X86_MOVZX16
                       : X86_MOVE,
         (unsigned)max_u64(width, 32), reg, from);
}

void x86_store(struct assembler *assembler, unsigned width, struct place to, struct place from,
               int scratch) {
  if (from.kind == IMMEDIATE && (width < 64 || fits_32_bits(from.number))) {
    x86_op_number(assembler, X86_MOVE_NUMBER, width, 0, to, from.number);
    return;
  }
  if (from.kind != IN_REGISTER || (is_vector(from) && width < 32)) {
    x86_move(assembler, in_register(scratch), from, scratch);
    from = in_register(scratch);
  }
  x86_op(assembler, is_vector(from) ? X86_FROM_VECTOR : X86_MOVE_TO_MEMORY, width, from.base, to);
}

x86_label x86_new_label(struct assembler *assembler) {
  VECTOR_PUSH(assembler->labels, 0);
  return (x86_label)assembler->labels.count - 1;
}

void x86_bind(struct assembler *assembler, x86_label label) {
  assembler->labels.at[label] = (uint32_t)assembler->bytes.count;
}

void x86_distance(struct assembler *assembler, x86_label label, uint32_t from) {
  VECTOR_PUSH(assembler->fixups, (struct fixup){(uint32_t)assembler->bytes.count, label, from});
  x86_number(assembler, 0, 4);
}

void x86_jump(struct assembler *assembler, enum condition_code condition, x86_label label) {
  if (condition == CC_ALWAYS)
    put(assembler, 0xE9);
  else
    x86_number(assembler, 0x800F | condition << 8, 2);
  x86_distance(assembler, label, (uint32_t)assembler->bytes.count + 4);
}

void x86_call(struct assembler *assembler, uint64_t address) {
  put(assembler, 0xE8);
  x86_number(assembler, address - (assembler->address + assembler->bytes.count + 4), 4);
}

// With the instructions of each length that do nothing.
void x86_align(struct assembler *assembler, unsigned bytes) {
  static const uint64_t nothing[] = {0,        0x90,       0x9066,   0x001F0F, 0x00401F0F,
                                     0x441F0F, 0x441F0F66, 0x801F0F, 0x841F0F};
  for (unsigned gap;
       (gap = (unsigned)min_u64(-(assembler->address + assembler->bytes.count) % bytes, 8));)
    x86_number(assembler, nothing[gap], gap);
}

void x86_finish(struct assembler *assembler) {
  VECTOR_EACH (fixup, assembler->fixups) {
    uint32_t distance = assembler->labels.at[fixup->label] - fixup->from;
    memcpy(assembler->bytes.at + fixup->offset, &distance, sizeof distance);
  }
}

void assembler_free(struct assembler *assembler) {
  VECTOR_FREE(assembler->bytes);
  VECTOR_FREE(assembler->labels);
  VECTOR_FREE(assembler->fixups);
}
