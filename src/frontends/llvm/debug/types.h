// Reads C's types and functions' signatures from LLVM's debug information.
#pragma once
#include "frontends/llvm/input/module.h"
#include "ir/c_types.h"

// Zeroed but for its first three fields at the start.
struct type_reader {
  struct c_types *types;
  const module_vector *modules;
  LLVMModuleRef home;    // what only the other modules define is foreign
  bool is_abroad;        // another module is being read
  struct map known;      // from a node to its type
  struct map structures; // from a name to the first structure that has it
};

// False if the function has no debug types. Only a definition gives its parameters' own names.
bool debug_read_signature(struct type_reader *reader, LLVMValueRef function,
                          struct signature *signature);
// The type of a DILocalVariable.
const struct c_type *debug_variable_type(struct type_reader *reader, LLVMMetadataRef variable);
// Which of the function's parameters a DILocalVariable is, from 1; or 0.
unsigned debug_parameter_number(LLVMValueRef function, LLVMMetadataRef variable);
// Completes each structure that was only declared, if some other module's functions show it whole.
void debug_complete_types(struct type_reader *reader);
void type_reader_free(struct type_reader *reader);
