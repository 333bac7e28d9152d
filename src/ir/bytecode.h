// The bytecode: a register machine over scalars. Vectors and aggregates take a register for each
// element, and everything that a front end can work out ahead (offsets, widths, callees) is fixed.
#pragma once
#include "ir/value.h"

// A byte offset into the frame's registers or, if odd, one past an offset into the constants.
typedef uint32_t operand;

static inline operand operand_register(uint32_t index) { return index * sizeof(struct value); }
static inline operand operand_constant(uint32_t index) { return index * sizeof(struct value) + 1; }
static inline bool operand_is_constant(operand which) { return which & 1; }
static inline uint32_t operand_index(operand which) { return which / sizeof(struct value); }

// Unless a row says more: result = a OP b, all of `width` bits.
enum opcode {
  OP_MOVE,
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
  OP_TERM,   // the term operation c on operands of `extra` bits: floats, and overflow tests
  OP_SELECT, // c ? a : b
  OP_INDEX,  // the pointer a, plus b (signed, `extra` bits) times the constant c
  OP_LOAD,   // result = *(a + c), for a signed constant c
  OP_STORE,  // *(a + c) = b
  OP_ALLOCA, // a stack object of a bytes, for site b, aligned to c
  OP_STACK_SAVE,
  OP_STACK_RESTORE, // ends the stack objects made since a was saved
  OP_SCOPE,         // the stack object a comes into scope, unset, if c is 1, or else leaves it
  OP_JUMP,          // to c
  OP_BRANCH_EQ,     // to `result` if the comparison holds, else to c
  OP_BRANCH_ULT,
  OP_BRANCH_SLT,
  OP_SWITCH, // on a, among `result` cases from case b on, else to c
  // The next three pass `width` operands, which start at index b of the program's operands and have
  // the shape c. A call's results have the shape `extra`, and go in the registers from `result` on.
  OP_CALL,    // function a, or with FLAG_INDIRECT the operand a
  OP_BUILTIN, // builtin a
  OP_RETURN,
  OP_FAULT,       // a finding of kind a, with message b
  OP_UNSUPPORTED, // the path is lost, with message b
};

enum instruction_flag {
  FLAG_CHECKED = 1, // signed overflow, or a count of the width or more, is a bug
  FLAG_POISON = 2,  // with FLAG_CHECKED: but only if the result is used
  FLAG_POINTER = 4, // a select between pointers
  FLAG_INDIRECT = 8,
  FLAG_TAIL = 16,     // natively the callee may reuse the caller's stack
  FLAG_IMPLICIT = 32, // a switch that is on no line, as those on the way out of a scope are
  FLAG_WATCHED = 64,  // the executor's own mark on a call
  FLAG_SLOW = 128,    // the same, on an instruction that threads must see
};

// A shift that only checks the count of a narrower one has that one's width as its `extra`.
// The `extra` of a load or a store. An update is a load, and then a store that is its rest.
enum atomicity { ATOMIC_NONE, ATOMIC_READ, ATOMIC_WRITE, ATOMIC_UPDATE, ATOMIC_REST };
// The `extra` of a move of the address of a variable that each thread has its own of.
enum { MOVE_THREAD_LOCAL = 1 };

struct instruction {
  uint8_t handler; // the interpreter's own
  uint8_t op;
  uint8_t flags;
  uint8_t shift; // 64 - width, if that is not negative
  uint16_t width, extra;
  operand result, a, b, c;
};

// A switch's cases are sorted by value.
struct switch_case {
  uint64_t value;
  uint32_t target;
};

// X(NAME, name): the guest calls __tine_name, as a header under runtime/ describes.
#define BUILTINS(X)                           \
  X(MAKE_SYMBOLIC, make_symbolic)             \
  X(SEEDED_VALUE, seeded_value)               \
  X(ASSUME, assume)                           \
  X(REQUIRE, require)                         \
  X(INVARIANT, invariant)                     \
  X(PREFER, prefer)                           \
  X(IS_SYMBOLIC, is_symbolic)                 \
  X(EXAMPLE, example)                         \
  X(SETTLE, settle)                           \
  X(FIX, fix)                                 \
  X(SPLIT, split)                             \
  X(SET_FORKING, set_forking)                 \
  X(OPEN_MERGE, open_merge)                   \
  X(CLOSE_MERGE, close_merge)                 \
  X(AWAIT_SIGNAL, await_signal)               \
  X(EXIT, exit)                               \
  X(SILENT_EXIT, silent_exit)                 \
  X(FAIL, fail)                               \
  X(REPORT, report)                           \
  X(UNSUPPORTED, unsupported)                 \
  X(ALLOCATE, allocate)                       \
  X(FREE, free)                               \
  X(BLOCK_SIZE, block_size)                   \
  X(OBJECT_SIZE, object_size)                 \
  X(COPY, copy)                               \
  X(FILL, fill)                               \
  X(CHECK_ACCESS, check_access)               \
  X(CHECK_SET, check_set)                     \
  X(READABLE, readable)                       \
  X(SKIP, skip)                               \
  X(DEFINE_FIXED_OBJECT, define_fixed_object) \
  X(MAP, map)                                 \
  X(UNMAP, unmap)                             \
  X(PROTECT, protect)                         \
  X(COPY_TEXT, copy_text)                     \
  X(HOST_READ, host_read)                     \
  X(PROMISE, promise)                         \
  X(RESUME, resume)                           \
  X(NOTE_DEPTH, note_depth)                   \
  X(LIMIT_STEPS, limit_steps)                 \
  X(WATCH_OBJECTS, watch_objects)             \
  X(ENTER_STAGE, enter_stage)                 \
  X(CHECK_LEAKS, check_leaks)                 \
  X(NEXT_OBJECT, next_object)                 \
  X(CLONE, clone)                             \
  X(EXCHANGE, exchange)                       \
  X(LOCATE, locate)                           \
  X(CONTENT, content)                         \
  X(ALIKE, alike)                             \
  X(ARE_TWINS, are_twins)                     \
  X(DIFFERS, differs)                         \
  X(OUTPUTS_DIFFER, outputs_differ)           \
  X(REPORT_DIFFERENCE, report_difference)     \
  X(SETJMP, setjmp)                           \
  X(LONGJMP, longjmp)                         \
  X(START_THREAD, start_thread)               \
  X(STEP, step)                               \
  X(PICK, pick)                               \
  X(RESULT_IS_USED, result_is_used)           \
  X(SIGHT, sight)                             \
  X(OUTPUT, output)                           \
  X(WATCH_OUTPUT, watch_output)               \
  X(UNPREDICTABLE, unpredictable)             \
  X(WARN, warn)                               \
  X(PRINT_VALUE, print_value)                 \
  X(PRINT_RANGE, print_range)                 \
  X(PRINT_STACK, print_stack)

enum builtin {
#define X(NAME, name) BUILTIN_##NAME,
  BUILTINS(X)
#undef X
      BUILTIN_COUNT
};
