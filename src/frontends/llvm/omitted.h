// Archive members that a program's bitcode needs and its native code does not.
//
// An optimiser deletes calls, such as one to a pure function whose result is not used. The linker
// then leaves the callee's member out, though the engine, which runs the code as written, calls it.
#pragma once
#include "frontends/llvm/compiler/words.h"

// Adds, unless it is there, each symbol that the modules of the linked file use and do not define,
// and that one of the archives does. Files that cannot be read add nothing.
void omitted_find(const char *path, const string_vector *archives, struct words *symbols);
