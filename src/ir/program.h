// A program: bytecode, initial memory and source locations. It may grow; see ir/growth.h.
#pragma once
#include "base/names.h"
#include "base/vector.h"
#include "ir/address.h"
#include "ir/bytecode.h"
#include "ir/firmware.h"
#include "ir/task.h"

struct location {
  const char *file, *directory, *function;
  uint32_t line, column;
  uint32_t inlined_at;  // the location of the call, or 0
  bool in_runtime;      // in libc, or inlined from a system header
  bool is_out_of_focus; // its coverage does not count
};

// The widths of a list of values. Equal shapes have equal indexes, and shape 0 is the empty list.
struct shape {
  uint32_t first, count; // in the program's widths
  // Of parameters and arguments: which of the first 31 go in floating-point registers, and
  // SHAPE_VARIADIC if the last is the pointer to the variadic ones.
  uint32_t floats;
};

#define SHAPE_VARIADIC (UINT32_C(1) << 31)

struct function {
  const char *name;
  uint32_t entry, end;          // its instructions; none if it is undefined or deferred
  uint32_t registers;           // the parameters come first
  uint32_t parameters, results; // shapes; a variadic function ends with a pointer to the rest
  uint32_t stack_bytes;         // the least that its native frame takes, stack objects apart
  uint64_t temporaries;         // which of the first 64 registers hold no variable
  uint32_t key;                 // 0 if it was there from the start, and then its index is its key
  bool is_deferred;             // it has a definition that has not been lowered, but has its shapes
  bool is_unreachable;          // known only once the program is complete
  bool is_lifted;               // from machine code, which may compute with bits that are unset
  bool races_by_design;         // of a library, whose plain accesses need no order among threads
  bool in_runtime, is_address_taken;
};

// The key of a function that has neither code nor an address.
#define KEY_NONE UINT32_MAX

static inline bool function_is_defined(const struct function *function) {
  return function->entry || function->is_deferred;
}

// What makes objects: a variable, or a call that allocates.
struct site {
  const char *name;   // "" if it has none
  const char *layout; // as in struct input_record
  uint32_t location;
  bool is_users;    // a static variable of the user's code
  bool is_frame;    // all the locals of the function that it names
  bool ends_unseen; // AddressSanitizer may miss the end of its block
  // A bit, by a hash, for each struct in the variable that ends in an array and has more after it.
  uint64_t enclosed_tails;
};

#define VARIADIC_SITE "..." // the name of the site of a call's variadic arguments

// A local that the source names. Only a function that states an invariant, or that a generated
// driver calls, has these.
struct variable {
  const char *name;
  const char *layout, *target_layout; // as in a site; the second is of what a pointer leads to
  uint32_t function, index;           // its register
  bool is_object;                     // the register holds its address
  uint64_t first, last;               // the positions in the source between which it is in scope
};

static inline uint64_t source_position(uint32_t line, uint32_t column) {
  return (uint64_t)line << 32 | column;
}

struct relocation {
  uint64_t offset, origin;
};

struct global {
  uint64_t address, origin, size;
  uint32_t slots;
  uint8_t *bytes;      // NULL if they are all zero
  uint64_t last_zeros; // how many at the end are left out of those
  VECTOR(struct relocation) pointers;
  bool read_only, undefined;
  bool is_unreachable; // known only once the program is complete
  bool is_flat;        // it is a machine's memory, in which nothing bounds an index
  bool is_fixed;       // its address has nothing to do with its slot
  uint8_t sharing;     // among processes: an enum sharing
  bool is_unraced;     // it holds a virtual machine's own tables, which no thread races on
  bool is_segment;     // of a file of machine code, whose pointers may stray into its neighbours
};

static inline uint64_t global_stored_size(const struct global *global) {
  return global->bytes ? global->size - global->last_zeros : 0;
}

// In the operands of a call, two words follow the arguments: the mask of temporaries in use.
enum { CALL_LIVE_WORDS = 2 };

// Faults of that kind are no findings. The instruction calls the function instead, which takes
// nothing and must throw, with the builtin `throw`.
struct catchable_fault {
  uint32_t kind, thrower;
};

struct program_listener {
  void *context;
  void (*lowered)(void *context, const struct function *function);
};

struct program {
  struct terms *terms; // borrowed; constants may be terms
  unsigned pointer_bytes;
  uint32_t start; // the function that runs first, with argc, argv and envp

  VECTOR(struct instruction) code; // instruction 0 is never run, so that 0 can mean none
  u32_vector code_locations;
  VECTOR(struct value) constants;
  u32_vector operands;
  VECTOR(struct switch_case) cases;
  VECTOR(struct shape) shapes;
  u32_vector widths;
  string_vector messages;
  string_vector builtins; // the names of those that it calls
  VECTOR(struct function) functions;
  u32_vector lowered; // the functions that have code, in the order of that code

  VECTOR(struct global) globals; // in order of slot, but for those that are added during a run
  uint32_t static_slots;         // how many they take, with those set aside for later ones
  VECTOR(struct site) sites;
  VECTOR(struct variable) variables;
  VECTOR(struct location) locations; // location 0 is unknown

  VECTOR(struct catchable_fault) catchable_faults;
  u32_vector unsanitized; // the start and the end of each stretch of code that no sanitizer checks
  // Borrowed. Only a program whose heap is collected has one; see frontends/objects/types.h.
  struct type_system *types;
  struct task_traits task;
  struct firmware firmware;
  bool starts_zeroed;  // its heap blocks have no unset bytes, since machine code does not mind them
  bool settles_values; // its library takes one value for a term where it has no formula
  bool is_fuzz_target; // it has LLVMFuzzerTestOneInput instead of a main
  // A pointer to each thread's struct float_environment; or 0 if the program changes no rounding
  // mode and reads no exception flag, and so need not pay for them.
  struct value float_environment;
  const char *passes; // those that ran, as the user named them, or NULL
  // If they may have changed its faults, the program without them, and else NULL. It and its terms
  // belong to this one.
  struct program *plain;

  // See ir/growth.h. A program with no source is complete from the start.
  struct program_source *source;
  uint32_t key_limit; // all keys are below it, also those of functions yet to be discovered
  bool is_complete;
  struct program *whole, *outline; // they and their terms belong to this one
  VECTOR(struct program_listener) listeners;
  // These hold only of a complete program.
  string_vector undefined; // the functions and variables that reachable code names
  bool optimised;          // some of the user's code had been through an optimiser
  bool lacks_marks;        // some of it came as bitcode that does not say what is signed

  struct names names;
  struct map shape_by_hash, constant_by_hash, function_by_key;
};

struct program *program_new(struct terms *terms);
void program_free(struct program *program);
void program_mark_terms(const struct program *program);

uint32_t program_call_shape(struct program *program, const uint32_t *widths, uint32_t count,
                            uint32_t floats);
static inline uint32_t program_shape(struct program *program, const uint32_t *widths,
                                     uint32_t count) {
  return program_call_shape(program, widths, count, 0);
}
static inline const uint32_t *program_widths(const struct program *program, uint32_t shape) {
  return program->widths.at + program->shapes.at[shape].first;
}

// The `a` of an OP_BUILTIN that calls the builtin of that name.
uint32_t program_builtin(struct program *program, const char *name);
bool program_calls_builtin(const struct program *program, const struct instruction *at,
                           const char *name);
// Whether the function of libc saves a context in which it returns again.
bool name_saves_context(const char *name);
// Whether the instruction calls one of those, or setjmp.
bool program_returns_twice(const struct program *program, const struct instruction *at);

unsigned program_pointer_bytes(const struct program *program);
// The functions and variables that reachable code names and nothing defines.
const string_vector *program_undefined(const struct program *program);

static inline uint32_t function_key(const struct program *program,
                                    const struct function *function) {
  return function->key ? function->key : (uint32_t)(function - program->functions.at);
}
static inline uint64_t function_address(uint32_t key) {
  return FUNCTION_BASE + (uint64_t)key * FUNCTION_STRIDE;
}
static inline uint32_t program_key_count(const struct program *program) {
  return program->key_limit ? program->key_limit : (uint32_t)program->functions.count;
}
// The function that has a key, or NULL. The front end may discover it now; see ir/growth.h.
const struct function *program_find_function(const struct program *program, uint64_t key);
// The function at an address, or NULL.
static inline const struct function *program_function_at(const struct program *program,
                                                         uint64_t address) {
  uint64_t key = (address - FUNCTION_BASE) / FUNCTION_STRIDE;
  if (address % FUNCTION_STRIDE)
    return NULL;
  return LIKELY(key < program->functions.count && !program->functions.at[key].key)
             ? &program->functions.at[key]
             : program_find_function(program, key);
}
// The function that has an instruction; NULL for instruction 0.
const struct function *program_function_of(const struct program *program, uint32_t instruction);

// The innermost location in the user's code, among `location` and those it is inlined at; or 0.
uint32_t program_user_location(const struct program *program, uint32_t location);
