// What a compiler's command line asks of the linker, where that decides what a program holds.
#pragma once
#include "frontends/llvm/compiler/request.h"

// Adds each symbol that the linker is told to --wrap.
void linking_find_wrapped(const struct compiler_request *request, struct words *symbols);
// Adds the path of each static archive that is named, or that -l could find in a folder of -L.
void linking_find_archives(const struct compiler_request *request, struct words *paths);
