// The memory that compiled code shares with the C code around it.
#pragma once
#include "ir/value.h"

enum { MACHINE_ARGUMENTS = 32, MACHINE_REGISTERS = 32 };

struct exec;

struct machine {
  // What a call or a service takes, and afterwards what it gives.
  struct value arguments[MACHINE_ARGUMENTS];
  uint64_t stack_bytes, objects;                     // of the frame that is entered
  const struct value *registers;                     // the same, if it is entered at a loop
  uint64_t cursor, end_of_run;                       // of the stack's zone; see memory_free_run
  uint64_t pointer_states, mixed_states, set_states; // the last has all bits but BYTE_UNSET

  // The host's stack. `top` is the address of the newest return address while a service runs, and
  // else NULL. `bottom` is that of the oldest, and no frame is made below `floor`.
  char *top, *bottom, *floor;
  bool (*serve)(struct exec *exec, char *top);
  uint64_t saved[MACHINE_REGISTERS]; // the host's, while a service runs

  int64_t stale_instructions; // no compiled code runs while there are any
};
