// Unsafe code can make a value that its type does not have, such as a bool of 2.
#pragma once
#include <llvm-c/Types.h>

// Adds a check wherever the user's code makes a bool or a tag of two values, or gives a value to a
// variable that is a char or an enum without fields; also to the library's ways of reading memory
// as another type. The module's bodies must have been read.
void rust_check_values(LLVMModuleRef module);
