// The state of lowering a whole program, and the parts of it that concern no single function.
//
// Asking for a function's index or a variable's address is what names it, and what the start names,
// directly or not, is reachable.
#pragma once
#include "frontends/llvm/firmware/target.h"
#include "frontends/llvm/front.h"
#include "frontends/llvm/linker.h"
#include "frontends/llvm/versions.h"
#include "frontends/x86/machine.h"
#include "ir/builder/data.h"
#include "ir/growth.h"

#include <llvm-c/Core.h>
#include <llvm-c/Target.h>

// One scalar of a value.
struct leaf {
  uint32_t width;
  bool is_pointer;
  uint64_t offset; // in memory
};

struct leaves {
  uint32_t count;
  uint32_t shape;
  bool bit_packed; // a vector of elements that are not whole bytes, so the offsets mean nothing
  struct leaf at[];
};

// A variable whose initial bytes have yet to be written.
struct pending {
  LLVMValueRef definition;
  uint32_t index;  // among the program's globals
  uint64_t offset; // within that global
};

// A function or a global of the program.
struct symbol {
  LLVMValueRef definition;    // or NULL
  const char *undefined_name; // if nothing defines it
  u32_vector names;           // the symbols that it names, once it is lowered or initialised
};
typedef VECTOR(struct symbol) symbol_vector;

// Symbols are numbered from 2 on, with functions even and globals odd.
enum { SYMBOL_NONE, SYMBOL_ROOT };
static inline uint32_t symbol_of_function(uint32_t index) { return 2 * index + 2; }
static inline uint32_t symbol_of_global(uint32_t index) { return 2 * index + 3; }
static inline bool symbol_is_function(uint32_t symbol) { return symbol % 2 == 0; }
static inline uint32_t symbol_index(uint32_t symbol) { return symbol / 2 - 1; }

// The source file that was read last.
struct source_text {
  const char *file, *directory;
  byte_vector bytes;
  u32_vector lines; // where each starts
};

struct unit {
  struct program_source hooks;
  struct program *program;
  struct front_options options;
  bool owns_linker, owns_context, is_outline;
  struct error late_error;           // for what LLVM says once loading is over
  struct machine_code *machine_code; // NULL if there is none; it is owned with the context
  struct machine_link *machine;
  struct compiled_wrappers *wrappers; // owned with the linker
  struct linker *linker;              // a reloaded program borrows it, and its table of names
  LLVMTargetDataRef layout;
  enum processor processor; // of the user's code
  unsigned pointer_width;
  bool rewritten; // passes may have speculated or moved any of the user's code
  bool keeps_klee_checks;
  struct source_text source;
  VECTOR(struct pending) initializers;
  symbol_vector function_symbols, global_symbols;
  struct symbol root;                 // names what the program starts from
  uint32_t namer;                     // the symbol that is being lowered or initialised
  struct value undefined_result_text; // why a path's native run may differ
  struct map functions, globals; // from a definition, or an undefined name, to its index plus 1
  struct map thread_locals;      // their origins
  struct map labels;             // from a block to its address
  struct map leaves;             // from a type
  struct map locations;          // from a DILocation
  struct map shown_names;        // from a mangled name
  struct map systems_files;      // from a DIFile to 1, or to 2 if it is one
  struct map outer_blocks;       // from a DILexicalBlock
  // Where the loader has put a variable or an undefined name: a global's index plus 1, and 32 bits
  // up an offset.
  struct map places;
  const char *unsupported; // why the thing being lowered cannot be, or NULL
  const char *too_large;   // why the whole program cannot be, or NULL
};

// What the user's modules are linked with.
struct libraries {
  string_vector archives;
  struct machine_code *machine_code; // or NULL
};

// NULL on bad input. The modules must stay as they are until the program is complete.
struct program *unit_load(const module_vector *modules, const struct libraries *libraries,
                          bool rewritten, const struct front_options *options, struct terms *terms,
                          struct error *error);
// Makes that program the owner of the modules' context, and of the machine code.
void unit_keep_context(struct program *program);
// On 32 bits the runtime is laid out as for x86, and the user's code may not be. This makes types
// mean what they do in the global's module, and returns the layout that they had.
LLVMTargetDataRef unit_use_layout(struct unit *unit, LLVMValueRef global);
// Notes the first reason for which the current instruction or initializer cannot be lowered.
void unit_unsupported(struct unit *unit, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

// types.c

// An unsupported type has no leaves, and is noted.
const struct leaves *type_leaves(struct unit *unit, LLVMTypeRef type);
// The width of a scalar, or of a vector's element; 0 if it is neither.
unsigned type_width(const struct unit *unit, LLVMTypeRef type);
unsigned type_lanes(LLVMTypeRef type); // 1 if it is no vector
uint64_t type_size(const struct unit *unit, LLVMTypeRef type);
// The elements of a struct, array or vector.
uint64_t type_element_count(LLVMTypeRef type);
LLVMTypeRef type_element(LLVMTypeRef type, uint64_t index);
uint64_t type_element_offset(const struct unit *unit, LLVMTypeRef type, uint64_t index);

// symbols.c

struct symbol *symbol_at(struct unit *unit, uint32_t symbol);
void symbols_free(struct unit *unit);
// The index of the function that `identity` stands for, which is added if it is new.
uint32_t symbol_find_function(struct unit *unit, const void *identity, struct function function,
                              LLVMValueRef definition);
// The address of a function, variable or alias.
struct value symbol_address(struct unit *unit, LLVMValueRef global);
// The definition that a call of `callee` reaches, if that is known ahead; else NULL.
LLVMValueRef symbol_callee(struct unit *unit, LLVMValueRef callee);
uint32_t symbol_function(struct unit *unit, LLVMValueRef definition);
// A function of the runtime; if there is none, an undefined function of that name.
uint32_t symbol_runtime_function(struct unit *unit, const char *name);
uint64_t symbol_label(struct unit *unit, LLVMBasicBlockRef block);
uint32_t symbol_site(struct unit *unit, struct site site);
// The index of a function that nothing defines. The user is told of it if it is reachable.
uint32_t symbol_undefined_function(struct unit *unit, const char *name);
struct value symbol_global_pointer(struct unit *unit, uint32_t index, uint64_t offset);
// A pointer to new read-only text.
struct value symbol_text(struct unit *unit, const char *text);
// A new global, whose bytes are zero. Returns its index.
uint32_t symbol_add_global(struct unit *unit, uint64_t size, uint64_t alignment, struct site site);
// Each gives a place within a global: to a name, where nothing defines it, or to a variable.
void symbol_bind_name(struct unit *unit, const char *name, uint32_t global, uint64_t offset);
void symbol_place_variable(struct unit *unit, LLVMValueRef variable, uint32_t global,
                           uint64_t offset);

// reach.c

// As `lower_reachable` in ir/growth.h.
bool symbols_reach(struct unit *unit, const atomic_int *stop);

// constants.c

// One leaf of a constant.
struct value constant_leaf(struct unit *unit, LLVMValueRef constant, uint32_t leaf);
void constant_store(struct unit *unit, uint32_t global, uint64_t offset, struct value value,
                    unsigned width);
void constant_initialize(struct unit *unit, uint32_t global, uint64_t offset,
                         LLVMValueRef initializer);

// debug_info.c

uint32_t debug_function_location(struct unit *unit, LLVMValueRef function, bool in_runtime);
// 0 if the instruction has no line.
uint32_t debug_instruction_location(struct unit *unit, LLVMValueRef instruction);
// 0 unless the variable is a pointer to a struct.
uint64_t debug_target_struct_size(struct unit *unit, LLVMMetadataRef variable);
struct site debug_global_site(struct unit *unit, LLVMValueRef global);
// Maps each alloca that holds a variable to its DILocalVariable.
void debug_find_variables(LLVMValueRef function, struct map *variables);
// `variable` is a DIVariable.
struct site debug_variable_site(struct unit *unit, LLVMMetadataRef variable, const char *function);

// The innermost block that holds a DILocalVariable, or an instruction; NULL if that is a function.
LLVMMetadataRef debug_variable_block(const struct unit *unit, LLVMMetadataRef variable);
LLVMMetadataRef debug_instruction_block(const struct unit *unit, LLVMValueRef instruction);
LLVMMetadataRef debug_outermost_block(const struct unit *unit, LLVMMetadataRef block);
enum placing { PLACED_NOWHERE, PLACED_INSIDE, PLACED_OUTSIDE };
enum placing debug_placing(struct unit *unit, LLVMValueRef instruction, LLVMMetadataRef block);

// Maps each scope in the function to the first and the last source position of its code.
void debug_find_scopes(const struct unit *unit, LLVMValueRef function, struct map *firsts,
                       struct map *lasts);
// All of it but its place. `variable` is a DILocalVariable.
struct variable debug_variable(struct unit *unit, LLVMMetadataRef variable,
                               const struct map *firsts, const struct map *lasts);

// lower.c

void lower_shapes(struct unit *unit, struct function *function, LLVMValueRef definition);
void lower_function(struct unit *unit, uint32_t index, LLVMValueRef definition);
