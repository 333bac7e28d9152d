// The programs that exec can run.
#pragma once
#include "kernel/kernel.h"

// Whether the text is the same on every input. It does not fork.
static inline bool is_concrete_text(const char *text) {
  while (surely(*text))
    text++;
  return surely(!*text);
}

// exec.c. A path must be concrete.

bool is_own_path(const char *path) KERNEL(is_own_path);
// The name of the system's program at that path, or NULL.
const char *system_program_at(const char *path) KERNEL(system_program_at);
_Noreturn void run_self(char *const *arguments, char *const *variables) KERNEL(run_self);

// stand_in.c

// Returns its exit status.
int run_stand_in(const char *name, char *const *arguments, char *const *variables)
    KERNEL(run_stand_in);
