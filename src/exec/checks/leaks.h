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
  // Frames that lie in a heap block. They and their locals count only once that is reached.
  void (*add_held_stack)(void *scan, const struct thread *thread, uint64_t block);
};

void check_leaks(struct exec *exec);
