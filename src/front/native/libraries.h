// The shared libraries that a program's own build made for it.
#pragma once
#include "base/names.h"
#include "front/native/elf.h"

// Appends the real path of each library that the file at `path` needs, if it is found by the file's
// run path or by LD_LIBRARY_PATH, as the dynamic linker would. The system's folders are not
// searched.
void libraries_find(const char *path, struct span file, struct names *names, string_vector *found);
