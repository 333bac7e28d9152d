// Finds the heap blocks that nothing points to when the program exits.
//
// The roots are static variables and the frames that are still running. A first pass follows the
// values that came from pointers, which skips most memory. If a block is left, a second pass also
// takes every word for an address, so that a pointer which lost its origin still counts.
//
// Only the root of a lost structure is reported, or the first block of a cycle.
#pragma once
#include "exec/executor.h"

// How a feature adds to the roots.
struct leak_roots {
  void *scan;
  void (*add_thread)(void *scan, const struct thread *thread);
  void (*add_pointer)(void *scan, struct value pointer);
};

void check_leaks(struct exec *exec);
