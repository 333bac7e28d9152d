// What only the source's text can tell. clang gives the same constant for a static struct and for
// its first member, and for a static array and its first row.
#pragma once
#include "front/llvm/builder.h"

// Whether the current instruction's operand is written as the member, `record.name`, or as the row,
// `grid[0]`. False if the source cannot be read, or leaves any doubt.
bool spelling_names_first(struct builder *builder, LLVMValueRef constant, bool is_row);
