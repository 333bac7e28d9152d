// What the native linker and loader make of sections: the arrays of constructors and destructors,
// and the variables between __start_NAME and __stop_NAME.
#pragma once
#include "frontends/llvm/unit.h"

// Lays these out, and binds the names that mark their ends.
void sections_link(struct unit *unit);
// Those of a plug-in, which are in neither array.
void sections_visit_initializers(struct unit *unit, LLVMModuleRef module,
                                 const struct library_visitor *visitor);
// Whether the module matters to a program even if nothing names what it defines.
bool sections_have_entries(LLVMModuleRef module);
// Says that the module is a shared library, whose constructors run in that turn, before the
// program's.
void sections_set_library_turn(LLVMModuleRef module, unsigned turn);
