// Single LLVM modules: reading, checking and joining them. `name` is for messages.
#pragma once
#include "frontends/elf/elf.h"

#include <llvm-c/Types.h>

typedef VECTOR(LLVMModuleRef) module_vector;

// A smaller file is read whole, so that damage in it is found before the run begins.
enum { LEAST_DEFERRED_BYTES = 256 << 10 };

// Makes LLVM leave its errors here. Otherwise it prints them and ends the process.
void module_catch_errors(LLVMContextRef context, struct error *error);
// Ends Tine as for bad input. LLVM does not return from some errors.
_Noreturn void module_give_up(const char *reason);

bool module_is_bitcode(struct span bytes);
// Reads and verifies bitcode or its text. NULL if it is bad, or is for a target that Tine lacks.
LLVMModuleRef module_parse(LLVMContextRef context, const char *name, struct span bytes,
                           struct error *error);
// The same, but a large module's bodies are left unread, and then module_verify_late must follow
// before any result is trusted. That one gives up if the module is not valid.
LLVMModuleRef module_parse_late(LLVMContextRef context, const char *name, struct span bytes,
                                struct error *error);
void module_verify_late(LLVMModuleRef module);
// Reads what clang's front end made for a native build. The bodies of functions are not read
// until module_read_body or module_link needs them, nor verified.
LLVMModuleRef module_open(LLVMContextRef context, const char *name, struct span bitcode,
                          struct error *error);
// Reads the function's body if that was put off. Damage is one of LLVM's fatal errors.
void module_read_body(LLVMValueRef function);
void module_read_bodies(LLVMModuleRef module);
// The same, and verifies it.
bool module_read_whole(LLVMModuleRef module, const char *name, struct error *error);
// As bitcode if the path ends in .bc, and else as text.
bool module_write(LLVMModuleRef module, const char *path, struct error *error);
void module_append_bitcode(LLVMModuleRef module, byte_vector *out);
bool module_is_32_bit(LLVMModuleRef module);
unsigned attribute_named(const char *name);
// The function of that name, which is declared with that type if the module lacks it.
LLVMValueRef module_declare(LLVMModuleRef module, const char *name, LLVMTypeRef type);
// Makes the module's uses of a function that it only declares mean the function named `to`.
void module_redirect(LLVMModuleRef module, const char *from, const char *to);

// Visits functions, then variables, then aliases. NULL starts and ends the walk.
LLVMValueRef module_next_global(LLVMModuleRef module, LLVMValueRef global);
#define MODULE_EACH(global, module) \
  for (LLVMValueRef global = NULL; ((global) = module_next_global(module, global));)

// Visits the instructions of the bodies that have been read, likewise.
LLVMValueRef module_next_instruction(LLVMModuleRef module, LLVMValueRef instruction);

#define MODULE_EACH_INSTRUCTION(instruction, module) \
  for (LLVMValueRef instruction = NULL;              \
       ((instruction) = module_next_instruction(module, instruction));)

// Whether it is a call, an invoke or an `asm goto`.
bool instruction_calls(LLVMValueRef instruction);

// Joins one or more modules in order, consuming them and emptying the vector. NULL on a conflict.
LLVMModuleRef module_link(module_vector *modules, const char *name, struct error *error);
