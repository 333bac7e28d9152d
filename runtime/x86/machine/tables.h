// What the loader of machine code tells the runtime. Both sides include this.
#pragma once
#include <stdint.h>

// The door of the function at an address is at `first_door`, plus `spacing` for each byte from the
// start.
struct code_range {
  uint64_t start, size, first_door, spacing;
};

struct loaded_code {
  uint64_t entry;    // of the program, or 0
  uint64_t function; // that is called in its place, or 0
  uint64_t headers, header_count;
  uint64_t is_static;
  uint64_t may_write_code; // some memory is both writable and executable
  uint64_t range_count, resolver_count;
  // The last is the bitcode's. After it come pairs of a word and the function that fills it in.
  struct code_range ranges[];
};

#define LOADED_CODE "__x86_loaded"
#define THREAD_POINTER "__x86_thread_pointer"

// The program's entry gets its stack as an argument, and this much room below that.
enum { ENTRY_STACK_ROOM = 256 };
