// The bytecode: a register machine over scalars. Vectors and aggregates take a register for each
// element, and everything that a front end can work out ahead (offsets, widths, callees) is fixed.
#pragma once
#include "ir/atomics.h"
#include "ir/value.h"

// A byte offset into the frame's registers or, if odd, one past an offset into the constants.
typedef uint32_t operand;

static inline operand operand_register(uint32_t index) { return index * sizeof(struct value); }
static inline operand operand_constant(uint32_t index) { return index * sizeof(struct value) + 1; }
static inline bool operand_is_constant(operand which) { return which & 1; }
static inline uint32_t operand_index(operand which) { return which / sizeof(struct value); }

// Unless a row says more: result = a OP b, all of `width` bits.
enum opcode {
  OP_MOVE,   // a; if that leaves a variable unset, c may be the variable's site
  OP_FREEZE, // a, with no bit unset or poison
  OP_ADD,
  OP_SUB,
  OP_MUL,
  OP_UDIV,
  OP_SDIV,
  OP_UREM,
  OP_SREM,
  OP_AND,
  OP_OR,
  OP_XOR,
  OP_SHL, // shifts take their count modulo the width, as x86 does
  OP_LSHR,
  OP_ASHR,
  OP_EQ, // comparisons give one bit
  OP_NE,
  OP_ULT,
  OP_ULE,
  OP_SLT,
  OP_SLE,
  OP_POPCOUNT,
  OP_LEADING_ZEROS,
  OP_TRAILING_ZEROS,
  OP_TRUNCATE, // a, from `extra` bits
  OP_ZERO_EXTEND,
  OP_SIGN_EXTEND,
  OP_TERM,       // the term operation c on operands of `extra` bits: floats, and overflow tests
  OP_SELECT,     // c ? a : b
  OP_INDEX,      // the pointer a, plus b (signed, `extra` bits) times the constant c
  OP_NARROW,     // a, limited to the b bytes of an array member, or of a row if c is 1; 0 lifts the
                 // limit. With `extra`, only if its site has bit `extra` - 1 of `enclosed_tails`
  OP_LOAD,       // result = *(a + c), for a signed constant c
  OP_STORE,      // *(a + c) = b
  OP_ALLOCA,     // a stack object of a bytes, for site b, aligned to c
  OP_STACK_SAVE, // how many bytes the stack holds
  OP_STACK_RESTORE, // ends the stack objects made since a was saved
  OP_SCOPE_END,     // ends the stack object a, if it is alive
  OP_CHECK,         // a finding unless a is below b; c is a row of ir/checks.h
  OP_JUMP,          // to c
  OP_UNWIND,        // goes on; but if the instruction before it throws, that goes to c
  OP_BRANCH_EQ,     // to `result` if the comparison holds, else to c
  OP_BRANCH_ULT,
  OP_BRANCH_SLT,
  OP_SWITCH, // on a, among `result` cases from case b on, else to c
  // The next three pass `width` operands, which start at index b of the program's operands and have
  // the shape c. A call's results have the shape `extra`, and go in the registers from `result` on.
  OP_CALL,    // function a, or with FLAG_INDIRECT the operand a
  OP_BUILTIN, // the builtin that is name a of the program's
  OP_RETURN,
  OP_FAULT,       // a finding of kind a, with message b
  OP_UNSUPPORTED, // the path is lost, with message b
};

enum instruction_flag {
  // What C forbids of this operation is a bug: an overflow, a count of the width or more, a
  // misaligned address, pointers into different objects, or a callee of another type.
  FLAG_CHECKED = 1,
  FLAG_POISON = 2,  // with FLAG_CHECKED: but only if the result is used
  FLAG_POINTER = 4, // a select, a subtraction or a comparison of pointers
  FLAG_INDIRECT = 8,
  FLAG_TAIL = 16,     // natively the callee may reuse the caller's stack
  FLAG_IMPLICIT = 32, // a switch that is on no line, as those on the way out of a scope are
  FLAG_WATCHED = 64,  // the executor's own mark on a call
  FLAG_SLOW = 128,    // the same, on an instruction that threads must see

  // Other operations use the same bits for these.
  FLAG_SIGNED = 8, // a left shift of a signed value
  FLAG_WRAPS = 8,  // a signed division, of which the least integer by -1 is no bug
  FLAG_FIELD = 4,  // an index, a load or a store whose constant offset is that of a struct's field
  FLAG_ADDS = 8,   // an index that is unsigned
  FLAG_SUBTRACTS = 16, // an index that is the negation of an unsigned number
  FLAG_RETREATS = 32,  // an index that may lead from a member to its container, as container_of's
  FLAG_JUMPS = 2,   // a call, before a return of its results, whose callee takes the caller's place
  FLAG_SCOPED = 8,  // an alloca whose bytes the function's `stack_bytes` already has
  FLAG_ZEROED = 16, // an alloca whose bytes start as zeros
  // A load that may reach past its object, where it reads zeros: within an aligned vector, or by as
  // much as a libc's own string functions do.
  FLAG_READS_VECTOR = 8,
  FLAG_READS_AHEAD = 16,
  FLAG_VOLATILE = 32, // a load or a store
  FLAG_UNGUARDED = 2, // one in a library that leaves locking to its callers, so that it can race
};

// A shift that only checks the count of a narrower one has that one's width as its `extra`.
// The `extra` of a move of the address of a variable that each thread has its own of.
enum { MOVE_THREAD_LOCAL = 1 };

struct instruction {
  uint8_t handler; // the interpreter's own
  uint8_t op : 6;
  // The interpreter's notes for the compiler: it has met an origin here (or, in a copy, any
  // byte that is not plain), and a limited origin (or, between two pointers, different ones).
  bool has_met_origin : 1, has_met_limit : 1;
  uint8_t flags;
  union {
    uint8_t shift;     // 64 - width, if that is not negative
    uint8_t alignment; // of a load or a store: the bits of its address that must be clear
  };
  uint16_t width, extra;
  operand result, a, b, c;
};

// A switch's cases are sorted by value. If they are a power of two apart, the instruction's `extra`
// is its exponent plus 1.
struct switch_case {
  uint64_t value;
  uint32_t target;
};
