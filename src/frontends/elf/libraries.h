// The shared libraries that a program's own build made for it.
#pragma once
#include "base/system/folder_move.h"
#include "frontends/elf/elf.h"

// The real path of a library that the file at `path` needs, for the caller to free, if the file's
// run path or LD_LIBRARY_PATH leads to it. Otherwise NULL: the system's folders are not searched.
char *library_find(const char *path, struct span file, const char *name, struct folder_move moved);
// Whether a library of this name gives a harness the inputs of a test, as KLEE's and Tine's do.
bool library_replays_tests(const char *name);
// As library_find, in the usual folders of libraries for x86-64.
char *library_find_in_system(const char *name);
