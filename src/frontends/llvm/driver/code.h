// What the files that add a driver to the user's modules share.
#pragma once
#include "frontends/llvm/debug/types.h"
#include "frontends/llvm/driver/driver.h"

#include <llvm-c/Core.h>

struct driver_code {
  struct driver *driver;
  const module_vector *modules;
  LLVMModuleRef home; // which defines the function, and gets all that is added
  LLVMValueRef function;
  VECTOR(LLVMValueRef) stubbed; // for each stub that was named, the function that gave its type
  struct type_reader reader;
  LLVMContextRef context;
  LLVMBuilderRef builder;
  LLVMValueRef tables;
};

// driver_load.c

// The definition of NAME or FILE:NAME, which some module has.
bool driver_find_function(const char *wanted, const module_vector *modules, LLVMValueRef *function,
                          struct error *error);
// Reads the function's signature, and adds to the driver what its code shows of its parameters.
bool driver_study_function(struct driver_code *code, struct error *error);
bool driver_is_from_system_header(LLVMValueRef function);

// driver_uses.c

// Follows a pointer through variables, and into the user's functions that it is passed to.
void driver_study_parameter(struct driver_code *code, LLVMValueRef parameter,
                            struct parameter_use *use);
// Fills in the driver's sizes of buffers, from the function and those that it calls.
void driver_find_buffers(struct driver_code *code);
// The pointer type of a variable that some call of the function initialises, or NULL.
const struct c_type *driver_study_result(struct driver_code *code, LLVMValueRef function);
// Whether some call of the function that is named so passes, as the argument of that index, the
// address of a local variable of `size` bytes; with `only_unused`, of one that nothing used before.
bool driver_passes_variable(struct driver_code *code, const char *name, unsigned index,
                            uint64_t size, bool only_unused);

// driver_call.c

// Fills in the driver's uses. False if the function's parameters are not those that its debug types
// lead to.
bool driver_study_parameters(struct driver_code *code);
// Makes a call or a function of the same type pass its values as `from` does.
void driver_copy_convention(LLVMValueRef from, LLVMValueRef to);
// Adds the function that the tables name `call`.
LLVMValueRef driver_add_call(struct driver_code *code, const char *name);
// Whether the function returns its result through its first parameter, and as what type; or NULL.
LLVMTypeRef driver_indirect_result(LLVMValueRef function);

// driver_stubs.c

// Adds a stub to the driver for each name in its options, and then their outputs.
bool driver_find_stubs(struct driver_code *code, struct error *error);
// Adds a stub's function, and makes the program use it. NULL for an output, and for a callback that
// cannot be made.
LLVMValueRef driver_add_stub(struct driver_code *code, size_t index);

// driver_tables.c

// Adds a function with no body yet but for its first block, where it leaves the builder.
LLVMValueRef driver_add_function(struct driver_code *code, const char *name, LLVMTypeRef type);
LLVMValueRef driver_add_constant(struct driver_code *code, LLVMValueRef value);
LLVMValueRef driver_add_bytes(struct driver_code *code, const void *bytes, size_t count);
#define DRIVER_ADD_VECTOR(code, vector) \
  driver_add_bytes(code, (vector).at, (vector).count * sizeof *(vector).at)
// Calls a function of the runtime that returns nothing.
void driver_call_runtime(struct driver_code *code, const char *name, LLVMValueRef *arguments,
                         unsigned count);
// Adds the tables and the stubs. The builder must be there.
void driver_add_tables(struct driver_code *code);
// Adds everything that the plan needs.
void driver_add_code(struct driver_code *code);
