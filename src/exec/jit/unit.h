// A unit: the machine code for one entry, and what is needed to leave it at any point.
#pragma once
#include "exec/jit/jit.h"

typedef uint32_t ref; // a node of the unit's graph, or 0

struct pair {
  ref bits, tag;
};

// Compiled code keeps its budget less this, and looks at it after at most half as many
// instructions.
enum { BUDGET_MARGIN = 256 };
enum { DEEPEST_INLINING = 10 };

// The tag of a register that still has the value with which a frame was entered at a loop.
#define TAG_UNCHANGED UINT64_MAX

// A chunk is up to a pointer's size of memory as a value. Its tag is that of a concrete value, or
// TAG_TERM with the states of bytes that are plain or unset.
#define UNSET_STATES (BYTE_UNSET * EVERY_BYTE)

// The interpreter's state before an instruction: one frame, and through `caller` those that it is
// inlined in. Only the innermost has what follows `at_home`.
struct frame_state {
  uint32_t caller;
  uint32_t instruction; // the call, in a frame that is making one
  const struct function *function;
  ref stack_bytes, objects;
  // Among the unit's `kept`: its registers, and those in homes. The first list wins, and a register
  // in neither is zero.
  uint32_t first, count, first_at_home, at_home;
  uint32_t first_cell, cell_count;
  ref cursor;      // 0 if the machine has it
  int32_t pending; // instructions that have run and are not yet taken from the budget
  bool has_passed; // coverage has seen the instruction
};

// A register, or a cell of a local. A local's cells are consecutive, and the oldest local is first.
struct kept {
  struct pair value;
  uint32_t index;       // of the register or the local
  uint8_t offset, size; // of a cell
};

// A stack object that exists only as values, until compiled code is left.
struct local {
  uint64_t key;
  const struct instruction *alloca;
  uint32_t size, depth; // of its frame, among those that are inlined
  ref slot, address, origin;
};

// The unit's own function is the first.
struct inlining {
  uint32_t caller, call;
  const struct function *function;
};

// What compiled code asks C code to do. If that refuses, the code is left.
enum service {
  SERVICE_GIVE_UP,  // a guess about the instruction was wrong
  SERVICE_SURPRISE, // one about the values that arrive there
  SERVICE_LEAVE,    // as was expected
  SERVICE_LOAD,
  SERVICE_STORE,
  SERVICE_BUILTIN,
  SERVICE_INDEX,
  SERVICE_NARROW,
  SERVICE_TERM,
  SERVICE_ALLOCA,
  SERVICE_SCOPE_END,
  SERVICE_RESTORE,
  SERVICE_RELEASE,
  SERVICE_PASS,
  SERVICE_LINK,
  SERVICE_CALL, // none: the site is a call of another unit
};

// What a load may give, or a store take.
enum content { CONTENT_PLAIN, CONTENT_CONCRETE, CONTENT_ANY, CONTENT_CHUNK };

// A place in a unit's code that calls something. Its number follows the call.
struct call_site {
  uint8_t service;
  uint8_t size, content;   // of an access
  uint8_t handler;         // that a SERVICE_PASS expects
  uint8_t notes, failures; // what was known of the instruction when it was compiled
  uint8_t exits;
  uint32_t instruction, inlining, frame_state;
  uint32_t user_location;
  uint32_t from_path, to_path; // the call paths of the unit's frame and of this place, last time
  struct unit *unit;
  struct entry_point *callee; // of a SERVICE_LINK, unless it may be any function
};

static inline uint8_t notes_of(const struct instruction *at) {
  return (uint8_t)(at->has_met_origin | at->has_met_limit << 1);
}

// How to get a node's value when the code is left.
struct recovery {
  enum { FROM_NUMBER, FROM_REGISTER, FROM_SLOT, FROM_SUM, FROM_ADDRESS, FROM_ORIGIN } source;
  ref operand;
  uint64_t number; // the value, where it is, what is added, or the local
};

struct unit {
  struct entry_point *entry;
  uint32_t frame_bytes; // below its return address; the first 4 hold its call path, or 0
  uint32_t size;        // in bytecode instructions
  uint32_t failures;
  VECTOR(struct frame_state) frame_states; // number 0 is unused
  VECTOR(struct kept) kept;
  VECTOR(struct local) locals;
  VECTOR(struct inlining) inlinings;
  u32_vector written; // the registers of its own function that it may change
  struct recovery *recoveries;
};

// Where compiled code can start: a function's first instruction, or the head of a loop.
struct entry_point {
  const void *code; // NULL until it is compiled
  struct unit *unit;
  const struct function *function;
  uint32_t instruction;
  bool is_loop;
  uint32_t arrivals;
  uint32_t code_bytes,
      repeats;    // of its last code, and how often it has been compiled to as much again
  int32_t credit; // what entering from the interpreter has gained lately, in instructions
};

// What an indirect call needs of its callee.
struct callee {
  uint64_t shapes; // 0 while it has no code
  const void *code;
  uint64_t stack_bytes, unused;
};

static inline uint64_t shapes_word(uint32_t parameters, uint32_t results) {
  return ((uint64_t)parameters << 16) + results + 1;
}

struct code_space;

struct jit {
  struct map entries; // by twice the instruction, plus 1 for a loop
  struct map heat;    // by function: its samples
  VECTOR(struct call_site) sites;
  VECTOR(struct value) registers; // scratch
  VECTOR(char *) frames;          // scratch: addresses of return addresses
  u32_vector compiled;            // the instructions that have a `compiled_as`
  uint64_t blocked_samples, sampled_steps, live_size;
  int64_t credit; // nothing is compiled while it is negative
  struct code_space *space;
  struct callee *callees; // by key
  uint32_t key_count;
  bool is_refused; // the system allows no code to be made
  // Of the frame state at which code was last left.
  int32_t pending;
  bool has_passed;
  bool is_learning; // compiling again may well prevent it
};

// A call is followed by `test eax, number`, which does no harm.
static inline struct call_site *site_at(const struct jit *jit, const char *top) {
  uint32_t number;
  __builtin_memcpy(&number, *(const char *const *)top + 1, sizeof number);
  return &jit->sites.at[number];
}

// Whether compiled code can make the call.
static inline bool call_fits(const struct instruction *call, const struct function *callee) {
  return callee->entry && callee->parameters == call->c && callee->results == call->extra;
}

// jit.c

struct entry_point *entry_of(struct exec *exec, const struct function *function,
                             uint32_t instruction, bool is_loop);
// Counts an arrival with these registers, and compiles if that is due. Returns the code, or NULL.
const void *entry_arrive(struct exec *exec, struct entry_point *entry,
                         const struct value *registers);
// The code has been left at that site.
void jit_note_failure(struct exec *exec, struct call_site *site);

// compile.c

// Gives the entry a unit and code, unless the system refuses.
void compile_entry(struct exec *exec, struct entry_point *entry, const struct value *registers);
void unit_free(struct unit *unit);

// services.c

bool serve(struct exec *exec, char *top);
void chunk_write(struct pager *pager, const struct window *window, uint64_t address, uint32_t size,
                 struct value chunk);

// leave.c

// Turns the frames on the host's stack into the interpreter's.
void leave_compiled_code(struct exec *exec);
