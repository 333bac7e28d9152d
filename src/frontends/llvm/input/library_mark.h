// The mark on a module that is a whole shared library. It goes wherever the module's bitcode goes.
#pragma once
#include "loader/tables.h"

#include <llvm-c/Types.h>
#include <stdbool.h>

struct library_mark {
  enum library_kind kind; // LIBRARY_PROGRAM for a module with no mark
  bool is_needed;         // some file of the program names it as a library that it needs
  const char *path, *name;
};

// The latest mark counts.
void library_mark_set(LLVMModuleRef module, struct library_mark mark);
// Its texts last as long as the module's context.
struct library_mark library_mark_of(LLVMModuleRef module);
