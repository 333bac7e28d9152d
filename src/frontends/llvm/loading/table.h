// The table of libraries and their symbols, for the runtime's dlopen; see runtime/loader/tables.h.
// Only a program that links that gets one.
#pragma once
#include "frontends/llvm/unit.h"

// Links each of the runtime's names that the program has as a string, since dlsym may be given it.
void library_table_link(struct unit *unit);
// Returns whether some plug-in is an input.
bool library_table_place(struct unit *unit);
// The row of a module that is a library.
uint32_t library_table_number(const struct unit *unit, LLVMModuleRef module);
