// What only the source's text can tell. clang gives the same constant for a static struct and for
// its first member, and for a static array and its first row.
#pragma once
#include "frontends/llvm/lower/builder.h"

enum { SPELLING_UNKNOWN = -1 }; // the source cannot be read, or a macro hides the operand

// How many members and subscripts follow the variable's name where the current instruction's
// operand is written: 2 for `table[0].name`. 0 if it has another form, such as `&table[0]`.
int spelling_steps(struct builder *builder, LLVMValueRef constant, LLVMValueRef variable);
