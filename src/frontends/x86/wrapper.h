// --function for machine code. A driver is made from C's types, so the function gets a wrapper in C
// that has its name and, from DWARF, its types.
#pragma once
#include "base/error.h"
#include "base/vector.h"

struct wrapper {
  char *source;     // NULL if the file has no such function
  char *callee;     // what it calls: the function's place, as in "libz.so+0x10ed"
  bool is_exported; // by a library, so that a native program can be linked with it
};

// False if the file has the function, and it can have no wrapper. The caller frees both texts.
bool wrapper_write(const char *path, const char *function, struct wrapper *wrapper,
                   struct error *error);
