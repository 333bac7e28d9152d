// What the files that lower one method share.
//
// The operand stack exists only here: an item is a constant, a local's register or a temporary.
// Where blocks meet, each item is moved to the register for its depth. A class file is not
// verified, but a register is only ever used at one width, so bad code cannot harm the engine.
#pragma once
#include "frontends/jvm/linkage.h"
#include "frontends/jvm/lower/opcodes.h"
#include "ir/builder/operations.h"

struct item {
  operand value;
  uint8_t width; // 0 for the second half of a long or a double
  bool is_nonnull;
};

typedef VECTOR(struct item) item_vector;

// What is known of an offset in the code.
struct offset {
  uint32_t line;
  uint32_t entries; // how many jumps and branches lead here; 0 unless a block starts here
  label start;
  uint32_t first_width, depth; // its stack, in the lowering's `widths`
  bool is_fallen_into, is_reached, is_lowered;
};

// Where an exception goes from the instructions that have the same handlers as this one.
struct pad {
  uint64_t handlers; // a digest
  uint32_t offset;
  label start;
};

struct lowering {
  struct emitter emitter; // it comes first
  struct linkage *linkage;
  struct classes *classes;
  struct member *method;
  struct class *home;
  bool is_users;
  const char *damage; // what is wrong with the code, or NULL

  item_vector stack;
  struct map registers;   // of locals and of depths
  u32_vector temporaries; // registers
  u32_vector stamps;      // by register: the step in which it was last in use
  uint32_t step;
  uint32_t produced; // the position after the instruction that made the newest temporary

  struct reader code, handlers, rest; // `rest` starts at the next byte to read
  uint32_t offset;                    // of the present instruction
  struct offset *offsets;
  byte_vector widths;
  u32_vector pending, returns; // offsets: of blocks to lower, and after each jsr
  VECTOR(struct pad) pads;
  uint32_t own_location, hidden_location;
  bool has_ended;  // the block has
  bool throws_out; // the present code has no handler
  bool keeps_this; // local 0 is never written
  operand monitor; // of a synchronized method
};

// stack.c. A kind is the first letter of a descriptor.

void lowering_refuse(struct lowering *lowering, const char *damage);
// The path is lost here.
void lowering_stop(struct lowering *lowering, const char *why);
// The temporaries that are not on the stack may be used again.
void lowering_step(struct lowering *lowering);
operand lowering_temporary(struct emitter *emitter);
operand local_register(struct lowering *lowering, uint32_t slot, char kind);
void local_store(struct lowering *lowering, uint32_t slot, char kind);
void push(struct lowering *lowering, char kind, operand value);
void push_integer(struct lowering *lowering, uint32_t number);
void push_nonnull(struct lowering *lowering, operand value);
operand pop(struct lowering *lowering, char kind);
struct item pop_item(struct lowering *lowering, unsigned width);
// pop, dup, swap and their kin.
void stack_shuffle(struct lowering *lowering, enum jvm_opcode opcode);
// Before a jump, and at the start of a block.
void stack_settle(struct lowering *lowering);
void stack_restore(struct lowering *lowering, const uint8_t *widths, uint32_t depth);

static inline unsigned kind_width(char kind) { return descriptor_width((char[]){kind, 0}); }
static inline bool kind_is_wide(char kind) { return kind == 'J' || kind == 'D'; }
static inline void hide(struct lowering *lowering, bool is_hidden) {
  lowering->emitter.location = is_hidden ? lowering->hidden_location : lowering->own_location;
}

// blocks.c

// Finds where blocks start, and their lines.
void blocks_survey(struct lowering *lowering, struct reader attributes);
// The label of the block there, which the stack, as it is now, will come to. It must be settled.
label block_at(struct lowering *lowering, int64_t offset);
void blocks_lower(struct lowering *lowering);
// Follows an instruction that may throw.
void may_throw(struct lowering *lowering);
// Follows a call that never returns.
void never_returns(struct lowering *lowering);
void lower_throw(struct lowering *lowering, operand exception);
void lower_method_return(struct lowering *lowering, char kind);

// instructions.c, arithmetic.c and branches.c

void lower_instruction(struct lowering *lowering);
// The constant of that index, as ldc pushes it.
void lower_constant(struct lowering *lowering, uint32_t index);
void lower_operator(struct lowering *lowering, enum jvm_opcode opcode);
// Between two primitive kinds.
void lower_conversion(struct lowering *lowering, char from, char to);
// Comparisons, branches, jumps and switches.
void lower_branch(struct lowering *lowering, struct decoded decoded);

// objects.c

// NULL if the path is lost for want of it.
struct class *class_at(struct lowering *lowering, uint32_t index);
struct class *class_needed(struct lowering *lowering, struct class *class);
void lower_initialization(struct lowering *lowering, const struct class *class);
void lower_new(struct lowering *lowering, struct class *class);
void lower_new_array(struct lowering *lowering, struct class *array, unsigned dimensions);
void lower_cast(struct lowering *lowering, const struct class *class);
void lower_field(struct lowering *lowering, enum jvm_opcode opcode, struct member *field);
void lower_element(struct lowering *lowering, char kind, bool stores);
operand table_word(struct lowering *lowering, uint32_t number);
operand type_of(struct lowering *lowering, operand reference);

// calls.c

// Each takes its arguments from the stack, and pushes its result.
void call_method(struct lowering *lowering, struct member *method, bool is_virtual);
void call_named(struct lowering *lowering, const char *class, const char *name,
                const char *descriptor);
#define CALL_HELPER(lowering, class, name) call_named(lowering, MACHINE_PACKAGE class, name, NULL)
void lower_invocation(struct lowering *lowering, enum jvm_opcode opcode, uint32_t index);
// Converts the top of the stack from one type to another, with boxing and casts.
void lower_adaptation(struct lowering *lowering, const char *from, const char *to);
// Replaces the parameters of that descriptor by an array of objects.
void lower_packing(struct lowering *lowering, const char *descriptor);

// call_sites.c

void lower_call_site(struct lowering *lowering, uint32_t index);
void lower_lambda_method(struct lowering *lowering);

// intrinsics.c

// False if the method is none of those that are lowered in place.
bool lower_in_place(struct lowering *lowering, const struct member *method);
