// The state of lowering one function: its registers, and the code so far.
//
// A local whose address is never taken lives in a register, which keeps its unset bits, so -O0 code
// runs fast without a pass that could erase a bug. A value that is used only in its own block takes
// a temporary, and temporaries are reused, so that frames are small and cheap to copy at a fork.
#pragma once
#include "frontends/llvm/unit.h"
#include "ir/builder/operations.h"
#include "ir/checks.h"

// What is known of an argument or an instruction.
struct value_info {
  operand first; // its registers are consecutive
  bool assigned, temporary;
  bool local;          // it is used only in its own block, and by no phi
  bool is_variable;    // an alloca that lives in a register
  bool starts_set;     // a variable that is stored to before anything can read it
  bool is_deferred;    // an alloca that gets an object each time that its scope starts
  bool is_unevaluated; // only __builtin_constant_p uses it
  uint32_t site;       // of a deferred alloca
  bool is_alias;       // a load that can use its variable's own register
  LLVMValueRef last_user;
  uint32_t last_use, next_store; // positions, counted backwards through the function
};

// An array inside a larger object. Its size is 0 if there is none.
struct subobject {
  uint64_t size;
  bool is_row;
  uint8_t tail; // for a struct's last member, 1 + that struct's bit in a site's `enclosed_tails`
};

// A local whose scope comes from the debug information.
struct scoped_local {
  LLVMValueRef alloca;
  LLVMMetadataRef scope;
  struct map entered; // the blocks at whose start it is alive
  bool is_alive;      // at the current instruction
};

struct builder {
  struct emitter emitter; // an operation's result goes in scratch
  struct unit *unit;
  struct program *program;
  LLVMValueRef function, current; // and the instruction being lowered
  bool in_runtime, optimised;
  bool is_users_rust; // which no pass has changed, so the marks of its scopes hold
  bool is_foreign; // it is Rust, or C++'s library, so it is treated as optimised and is not said to
                   // be
  bool checks_constants; // it has a check for each result that clang could not compute
  bool saves_stack;      // it has a block with an array of variable length
  bool returns_twice;    // it calls setjmp, so no temporary can be reused
  struct map infos;      // from a value to its struct value_info
  struct map variables;  // from an alloca to its DILocalVariable

  VECTOR(struct scoped_local) scoped;

  uint32_t stack_bytes;
  operand variadic_area;
  u32_vector spare, scratch; // temporaries that are free, and that `current` is using
  uint64_t temporaries;      // among the first 64 registers

  // Of the block's invoke: where an exception goes, and the stack's size before its arguments were
  // copied there. Each is one more than that, or 0.
  uint32_t handler, handler_stack;

  // The value that the instruction before that position computed, or NULL.
  LLVMValueRef produced;
  uint32_t produced_end;
};

// variables.c

// Fills in `infos`, `optimised`, `saves_stack`, `returns_twice` and `stack_bytes`.
void variables_analyse(struct builder *builder);
// Adds a function's variables to the program's, if it needs them, once it has been lowered.
void variables_name(struct builder *builder, uint32_t function);
// Whether the alloca is one scalar that is only ever loaded and stored whole.
bool variable_fits_register(LLVMValueRef alloca, bool *is_read);
// Whether the function's attributes are as clang leaves them at -O0.
bool variables_look_unoptimised(LLVMValueRef function);
// Whether the instruction calls a function with `part` in its name.
bool calls_named(LLVMValueRef instruction, const char *part);
bool call_returns_twice(LLVMValueRef instruction);

bool name_starts_with(LLVMValueRef value, const char *prefix);
// NULL unless the pointer is an alloca that lives in a register.
struct value_info *variable_at(struct builder *builder, LLVMValueRef pointer);

// builder.c

struct value_info *info_of(struct builder *builder, LLVMValueRef value);
// A temporary that lasts until the current instruction is lowered.
operand new_scratch(struct builder *builder);
void release_scratch(struct builder *builder);
// After something else has added registers to `spare`.
void note_spare_temporaries(struct builder *builder);
// Frees the temporaries that the current instruction was the last to use.
void release_operands(struct builder *builder);

// Where one leaf of any value is.
operand use(struct builder *builder, LLVMValueRef value, uint32_t leaf);
// One lane of the current instruction's operand; a scalar is the same in every lane.
operand input(struct builder *builder, unsigned position, uint32_t lane);
unsigned input_width(const struct builder *builder, unsigned position);
// Makes `computed` a leaf of the current instruction's value. If it is scratch, it is used up.
void finish(struct builder *builder, uint32_t leaf, operand computed);
// Calls `compute_lane` for each lane of the current instruction, and finishes that lane with its
// result.
void finish_lanes(struct builder *builder,
                  operand (*compute_lane)(struct builder *, uint32_t lane));
// Notes that the newest instruction has computed the current one's value.
void note_produced(struct builder *builder);
// The newest instruction, if it computed `value` for the current instruction alone; else NULL. The
// caller may rewrite it, or take it back with `retract`.
struct instruction *producer_of(struct builder *builder, LLVMValueRef value);
struct instruction retract(struct builder *builder);

operand all_ones(struct builder *builder, unsigned width);
operand sign_bit(struct builder *builder, unsigned width);
// The flags for an operation that must not overflow.
uint8_t check_flags(const struct builder *builder);

// arithmetic.c

// False if the current instruction is none of this file's.
bool lower_arithmetic(struct builder *builder);
// The first rounds to nearest and raises nothing. The second is for the program's own operations.
operand float_operation(struct builder *builder, enum term_op op, unsigned from, unsigned to,
                        operand a, operand b);
operand float_in_mode(struct builder *builder, enum term_op op, unsigned from, unsigned to,
                      operand a, operand b);
operand float_compare(struct builder *builder, LLVMRealPredicate predicate, unsigned width,
                      operand a, operand b);
operand float_to_integer(struct builder *builder, operand a, unsigned from, unsigned to,
                         bool is_signed);

// aggregate.c

bool lower_aggregate(struct builder *builder);
// The lanes of a value as one integer, the first lowest.
operand pack_lanes(struct builder *builder, LLVMValueRef value);
// Finishes the current instruction's lanes from one integer.
void finish_unpacked(struct builder *builder, operand packed);

// memory.c

bool lower_memory(struct builder *builder);
operand load_at(struct builder *builder, unsigned width, operand pointer, int64_t offset);
void store_at(struct builder *builder, unsigned width, operand pointer, int64_t offset,
              operand value);
void store_value(struct builder *builder, LLVMValueRef value, operand pointer, int64_t offset);
operand stack_object(struct builder *builder, operand size, uint64_t alignment, struct site site);
void unset_variable(struct builder *builder, LLVMValueRef alloca);
// Makes the object of an alloca that `scope_defers`.
void make_deferred(struct builder *builder, LLVMValueRef alloca);

// scope.c

// Whether an alloca that is being lowered gets its object only when its scope starts.
bool scope_defers(struct builder *builder, LLVMValueRef alloca);
void lower_scope_start(struct builder *builder);
void lower_scope_end(struct builder *builder);
// These start and end the scopes that are not marked: before each instruction, and on the way from
// the end of the current block to another.
void scopes_start_block(struct builder *builder, LLVMBasicBlockRef block);
void scopes_follow(struct builder *builder);
bool scopes_change(const struct builder *builder, LLVMBasicBlockRef to);
void scopes_cross(struct builder *builder, LLVMBasicBlockRef to);

// address.c

void lower_address(struct builder *builder);
operand offset_pointer(struct builder *builder, operand pointer, uint64_t offset);
// An empty array lifts any limit.
operand limit_pointer(struct builder *builder, operand pointer, struct subobject array);
// Checks or limits a constant address that the current instruction uses, which `pointer` holds.
// An argument of the current memcpy, memmove or memset.
operand block_pointer(struct builder *builder, unsigned position);
operand limit_constant(struct builder *builder, LLVMValueRef constant, operand pointer);

// checks.c. Those that take no check look at the current instruction, and may do nothing.

// Whether the code is the user's, as it was written, and gets the checks that KLEE lacks.
bool checks_language(const struct builder *builder);
void emit_check(struct builder *builder, enum check check, unsigned width, operand a,
                operand limit);
void check_is_zero(struct builder *builder, enum check check, unsigned width, operand a);
void check_is_not_zero(struct builder *builder, enum check check, unsigned width, operand a);
void check_aligned(struct builder *builder, enum check check, LLVMValueRef pointer,
                   uint64_t alignment);
void check_float_fits(struct builder *builder, bool is_signed);
void check_boolean(struct builder *builder);
void check_nonnull_arguments(struct builder *builder, LLVMValueRef definition);
void check_nonnull_result(struct builder *builder);
void lower_assume(struct builder *builder);
// False if the current instruction is no check that source_marks.h has kept.
bool lower_marked_check(struct builder *builder);

// object_size.c

void lower_object_size(struct builder *builder);

// atomic.c

bool lower_atomic(struct builder *builder);
// For the load or the store that has just been lowered.
void mark_if_atomic(struct builder *builder);

// arguments.c

// `holder` is a call or a function. NULL if its argument or parameter has no such attribute.
LLVMAttributeRef attribute_of(LLVMValueRef holder, unsigned position, const char *name);

// How an argument lies in memory.
struct footprint {
  bool by_value;
  LLVMTypeKind kind;
  uint64_t size, alignment;
};

// Of a call's argument, or of a function's parameter.
struct footprint footprint_of(const struct builder *builder, LLVMValueRef holder,
                              unsigned position);
operand argument_object(struct builder *builder, uint64_t size, uint64_t alignment);
// Holds the current call's arguments after the first `fixed`.
operand build_variadic_area(struct builder *builder, unsigned fixed);
void lower_va_start(struct builder *builder);
unsigned variadic_list_bytes(const struct builder *builder);
// Whether the callee's last argument is a va_list that the second must convert, in a stack object.
bool takes_x86_list(const struct builder *builder, LLVMValueRef callee);
operand make_x86_list(struct builder *builder, operand given);
operand next_variadic_address(struct builder *builder);

// call.c

void lower_call(struct builder *builder);
// After a call, if the current instruction is an invoke.
void add_handler(struct builder *builder);
void lower_return(struct builder *builder);
// Sets the bit of a floating-point or vector type's values in a shape's `floats`.
uint32_t shape_floats(struct unit *unit, LLVMTypeRef type, size_t position);
void pass_value(struct builder *builder, LLVMValueRef value);
// Returns scratch that holds the result, if `width` is not 0.
operand call_runtime(struct builder *builder, const char *name, unsigned width);
// The results are the current instruction's value.
void finish_with_runtime(struct builder *builder, const char *name);
void call_builtin(struct builder *builder, const char *builtin);
bool is_setjmp(const char *name);
// The path uses an undefined result, so its native run may differ.
void mark_unpredictable(struct builder *builder);
void copy_bytes(struct builder *builder, operand to, operand from, uint64_t size);

// exceptions.c

// Starts the way from an invoke to that landing pad.
void list_clauses(struct builder *builder, LLVMBasicBlockRef block);
void lower_landing_pad(struct builder *builder);
void lower_resume(struct builder *builder);

// intrinsic.c, numeric.c and assembly.c. `name` comes without "llvm.".

void lower_intrinsic(struct builder *builder, const char *name);
bool lower_numeric_intrinsic(struct builder *builder, const char *name);
// Whether intrinsic.c has code for it.
bool intrinsic_has_row(const char *name);
// Whether an intrinsic's name is `stem`, apart from the types that follow it.
bool intrinsic_is(const char *name, const char *stem);
// The name without "experimental.constrained.".
const char *intrinsic_unconstrained(const char *name);
// The runtime's function for an intrinsic that has no code here. The caller frees it.
char *intrinsic_runtime_name(const char *name);
// The stem of the libm function that an intrinsic may call from the module, or NULL.
const char *numeric_libm_stem(LLVMModuleRef module, const char *name);
// Plain fmod would link all of libm, for the sake of errno.
#define REMAINDER_STEM "__musl_fmod"
// The name of a libm function at a width: "sin" and 32 give "sinf".
const char *libm_name(struct unit *unit, const char *stem, unsigned width);
// The first argument's width chooses the function. `width` is the result's.
operand call_libm(struct builder *builder, const char *stem, const struct argument *arguments,
                  size_t count, unsigned width);
// For `asm goto` it returns the 32-bit number of the successor.
operand lower_assembly(struct builder *builder, LLVMValueRef assembly);
// Whether it has only barriers and hints, which change no register or memory.
bool assembly_is_empty(LLVMValueRef assembly);
// Some instructions need a part of the runtime that is not always linked. These append its
// functions: for a statement or an intrinsic's name, and for a module. A body that has not been
// read is taken to need only the usual ones.
void assembly_list_needs(const char *text, string_vector *functions);
void assembly_list_module_needs(LLVMModuleRef module, string_vector *functions);
