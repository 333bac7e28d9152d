// What each instruction means, as nodes of a graph. A lifter holds the registers' values so far.
#pragma once
#include "frontends/x86/code.h"
#include "ir/builder/floats.h"

#include <Zydis/Zydis.h>

// Arithmetic only notes its operands, and a flag is worked out from them if it is read.
struct pending_flags {
  enum { FLAGS_OF_SUM, FLAGS_OF_DIFFERENCE, FLAGS_OF_LOGIC } kind;
  unsigned mask; // the flags that it stands for, from FLAG_CARRY up
  ref a, b, result;
  ref below_or_equal; // a simpler form of that condition, or 0
};

// How an instruction ends its block.
enum transfer {
  TRANSFER_NONE,
  TRANSFER_JUMP,   // to `target`
  TRANSFER_BRANCH, // there if `condition` holds
  TRANSFER_CALL,
  TRANSFER_RETURN,
  TRANSFER_REPEAT, // if `condition` holds, the instruction is lifted again with `is_repeating`
  TRANSFER_TRAP,
  TRANSFER_UNSUPPORTED,
};

// The routine's use of its stack, in offsets from where its stack pointer started.
struct stack_use {
  int64_t lowest;  // of the stack pointer
  int64_t top;     // nothing but saved registers lies at or above it
  uint16_t saved;  // the general registers whose first values it stores
  bool is_dynamic; // the stack pointer is not always known
  bool has_red_zone;
};

struct lifter {
  struct machine_link *link;
  struct image *image;
  struct graph *graph;
  struct stack_use *stack;
  uint64_t routine; // its address

  ref values[PART_COUNT]; // 0 for one that has not been used
  struct parts changed, clobbered;
  struct pending_flags flags;
  uint16_t unsaved; // the preserved registers that still have their first values
  int64_t saves;    // the offset of the last one that was pushed

  uint64_t address, next;
  ZydisDecodedInstruction instruction;
  ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
  ref memory; // the address of its explicit memory operand, once that is known
  bool is_repeating;

  enum transfer transfer;
  ref target, condition;
  const char *why; // it is unsupported; NULL if nothing more can be said than its name
};

// A row of a table, which is indexed by mnemonic. The numbers mean what its function says.
struct meaning {
  void (*lift)(struct lifter *lifter, const struct meaning *meaning);
  uint8_t op, width, detail;
};

#define MEANINGS(name) const struct meaning name[ZYDIS_MNEMONIC_MAX_VALUE + 1]
#define ROW(name, ...) [ZYDIS_MNEMONIC_##name] = {.lift = __VA_ARGS__}
// With its form in AVX.
#define ROWS(name, ...) ROW(name, __VA_ARGS__), ROW(V##name, __VA_ARGS__)
#define LIFT(name) \
  static void name(struct lifter *lifter, __attribute__((unused)) const struct meaning *meaning)

extern const struct meaning integer_meanings[], bit_meanings[], control_meanings[],
    string_meanings[], vector_meanings[], shuffle_meanings[], float_meanings[], x87_meanings[],
    cipher_meanings[];

// These are for the functions of those tables.
#define WIDTH(a) width_of(lifter->graph, a)
#define NUMBER(width, value) node_number(lifter->graph, width, (uint64_t)(value))
#define APPLY(op, a, b) node_binary(lifter->graph, OP_##op, a, b)
#define WITH(op, a, value) lifter_with(lifter, OP_##op, a, (uint64_t)(value))
#define NOT(a) WITH(XOR, a, UINT64_MAX)
#define SELECT(condition, a, b) node_select(lifter->graph, condition, a, b)
#define EXTRACT(a, low, width) node_extract(lifter->graph, a, low, width)
#define CONCAT(high, low) node_concat(lifter->graph, high, low)
#define ZERO_EXTEND(a, width) node_extend(lifter->graph, a, width, false)
#define SIGN_EXTEND(a, width) node_extend(lifter->graph, a, width, true)
#define TERM(op, width, a, b) node_term(lifter->graph, TERM_##op, width, a, b)
#define FLOAT(op, width, a, b) term_in_mode(lifter, TERM_##op, width, a, b)
#define HELPER(name, width, ...)                                                              \
  lifter_call(lifter, link_helper(lifter->link, name), width, 0, (ref[]){0, __VA_ARGS__} + 1, \
              COUNT_OF(((ref[]){0, __VA_ARGS__})) - 1)

static inline ref lifter_with(struct lifter *lifter, enum opcode op, ref a, uint64_t b) {
  return node_binary(lifter->graph, op, a, NUMBER(WIDTH(a), b));
}

static inline ref sign_of(struct lifter *lifter, ref a) {
  return WIDTH(a) == 1 ? a : WITH(SLT, a, 0);
}

static inline bool is_vex(const struct lifter *lifter) {
  return lifter->instruction.encoding == ZYDIS_INSTRUCTION_ENCODING_VEX;
}

// lifter.c

// False if the bytes there are no instruction, or are not in code that stays as it is. `operands`
// may be NULL.
bool decode(const struct image *image, uint64_t address, ZydisDecodedInstruction *instruction,
            ZydisDecodedOperand *operands);
// NULL for an instruction that is not supported.
const struct meaning *meaning_of(const ZydisDecodedInstruction *instruction,
                                 const ZydisDecodedOperand *operands);
// Lifts the one at `address`, and sets `next` and `transfer`.
void lift_instruction(struct lifter *lifter);
void lifter_give_up(struct lifter *lifter, const char *why);
// Works out what has been put off: the flags, and the halves of registers.
void lifter_settle(struct lifter *lifter);

ref get_part(struct lifter *lifter, enum part part);
void set_part(struct lifter *lifter, enum part part, ref value);
void clobber_parts(struct lifter *lifter, struct parts parts);
// Its result, if it has a width.
ref lifter_call(struct lifter *lifter, uint32_t key, unsigned width, unsigned flags,
                const ref *arguments, size_t count);
ref lifter_builtin(struct lifter *lifter, const char *name, unsigned width, const ref *arguments,
                   size_t count);
// A finding unless the condition holds; and the loss of the path likewise.
void lifter_check(struct lifter *lifter, enum check check, ref condition);
void lifter_require(struct lifter *lifter, ref condition, const char *why);

// operands.c

enum part general_register(ZydisRegister name);
// These take a whole register or its low bits. Writing 32 clears the rest.
ref get_general(struct lifter *lifter, enum part part, unsigned width);
void set_general(struct lifter *lifter, enum part part, ref value);
// With no segment. `width` may be less than the address's own.
ref effective_address(struct lifter *lifter, const ZydisDecodedOperand *of, unsigned width);
// With it; `index` stands in for the operand's own, unless it is 0.
ref operand_address(struct lifter *lifter, unsigned number, ref index);
ref load_from(struct lifter *lifter, unsigned width, ref address, unsigned flags);
void store_to(struct lifter *lifter, ref address, ref value, unsigned flags);
// A general register, memory, or an immediate, which is as wide as the first operand.
ref read_operand(struct lifter *lifter, unsigned number);
void write_operand(struct lifter *lifter, unsigned number, ref value);
// The last operand's low 8 bits.
unsigned immediate_byte(const struct lifter *lifter);
void push_value(struct lifter *lifter, ref value);
ref pop_value(struct lifter *lifter, unsigned width);

// slots.c

bool is_slot(const struct lifter *lifter, ref address);
ref read_slots(struct lifter *lifter, ref address, unsigned width);
void write_slots(struct lifter *lifter, ref address, ref value);

// flags.c

ref get_flag(struct lifter *lifter, enum part flag);
void set_flag(struct lifter *lifter, enum part flag, ref value);
ref get_overflow(struct lifter *lifter);
// After the sign flag has its new value.
void set_overflow(struct lifter *lifter, ref value);
void set_flags(struct lifter *lifter, unsigned kind, ref a, ref b, ref result);
// As logic sets them, but for these two.
void set_flags_with(struct lifter *lifter, ref result, ref carry, ref overflow);
// The rest are cleared.
void set_test_flags(struct lifter *lifter, ref zero, ref carry);
// By the low four bits of the opcodes of Jcc, SETcc and CMOVcc.
ref get_condition(struct lifter *lifter, unsigned code);
// The low 16 bits of RFLAGS.
ref get_flag_word(struct lifter *lifter);
// From the low 8 bits of that, or from all of them.
void set_flag_word(struct lifter *lifter, ref word);

// lanes.c

struct lanes {
  ref at[32];
  unsigned count;
};

// The operands that are no immediates. The last is a source, and so is the one before it where
// there are two sources.
unsigned operand_count(const struct lifter *lifter);
unsigned vector_register(ZydisRegister name);
// How many bits the instruction works on: 128 or 256.
unsigned vector_bits(const struct lifter *lifter);
// Of a register, all that the instruction works on; of memory, what it has.
struct lanes read_lanes(struct lifter *lifter, unsigned number, unsigned width);
struct lanes first_source(struct lifter *lifter, unsigned width);
struct lanes last_source(struct lifter *lifter, unsigned width);
// The first or second of each two neighbours in both sources, in the order of a horizontal sum.
struct lanes pair_members(struct lifter *lifter, unsigned width, unsigned member);
// A vector register is filled up with zeros. Only AVX changes its upper half.
void write_lanes(struct lifter *lifter, unsigned number, const struct lanes *lanes);
void set_vector(struct lifter *lifter, unsigned vector, const struct lanes *lanes);
// The first of them lowest.
ref join_lanes(struct lifter *lifter, const ref *lanes, unsigned count);
ref saturate(struct lifter *lifter, ref value, unsigned width, bool is_signed);

// floats.c

static inline bool uses_float_environment(const struct lifter *lifter) {
  return program_has_float_environment(lifter->link->program);
}
// Unlike TERM, it rounds as the thread has asked, and raises exceptions.
ref term_in_mode(struct lifter *lifter, enum term_op op, unsigned width, ref a, ref b);
// To an integer, likewise.
ref round_in_mode(struct lifter *lifter, ref value);
ref round_float(struct lifter *lifter, ref value, enum rounding rounding);
// Its bits, for an exponent that may be biased to any width.
ref float_is_nan(struct lifter *lifter, ref value);
// Sets the flags as UCOMISD does, or as COMISD does if a quiet NaN `signals`.
void compare_floats(struct lifter *lifter, ref a, ref b, bool signals);
// Raises what comparing them does. Returns whether they are equal.
ref test_floats(struct lifter *lifter, ref a, ref b, bool signals);
