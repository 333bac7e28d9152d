// What tells the faults on one line apart: the object, and the call at fault.
#pragma once
#include "exec/exec.h"

// Where an object, or a variable that is kept in a register, comes from.
struct object_site {
  uint32_t location; // of its declaration or its allocation; 0 if there is no such object
  uint32_t call;     // the location at which the allocation's wrappers were called, or 0
  const char *name;  // of a variable; else NULL
  bool is_heap;
};

struct cause {
  struct object_site object;
  uint32_t call; // the location of the call that handed the bad pointer or size over, or 0
  // For a leak, the location of the first call that chose the block's size, or 0. If a
  // constructor's blocks are lost by many callers, the bug is more likely in its destructor.
  uint32_t maker;
  // The leaked block was put into a structure that its maker was given. One missing call of a
  // destructor loses all such members.
  bool is_member;
  bool is_helper; // different causes here are likely to be different bugs
};

// Each takes the facts that it needs from `facts`, as in ir/analysis/helpers.h.
struct object_site object_site_of(const struct exec *exec, struct map *facts, uint64_t origin);
// For a fault of the running state. Without an object or a call, only its line tells it apart.
struct cause cause_of(const struct exec *exec, struct map *facts, const struct fault *fault);
