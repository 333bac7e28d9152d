// The programs that exec can run.
#pragma once
#include "kernel/kernel.h"

// Whether the text is the same on every input. It does not fork.
static inline bool is_concrete_text(const char *text) {
  while (surely(*text))
    text++;
  return surely(!*text);
}

struct library;

// exec.c. A path must be concrete.

// Whether the path names code that Tine has. `program` is NULL for the first program's.
bool find_code(int at, const char *path, int flags, const struct library **program)
    KERNEL(find_code);
_Noreturn void run_code(const struct library *program, char *const *arguments,
                        char *const *variables) KERNEL(run_code);
// The name of the system's program at that path, or NULL.
const char *system_program_at(const char *path) KERNEL(system_program_at);

// loader/loading.c, which is linked if the user has supplied any program.

// The one that is that file of a host folder, or NULL.
__attribute__((__weak__)) const struct library *supplied_program_in(uint32_t file)
    KERNEL(supplied_program_in);
__attribute__((__weak__)) _Noreturn void supplied_program_start(const struct library *program,
                                                                int argc, char **argv, char **envp)
    KERNEL(supplied_program_start);

// stand_in.c

// Returns its exit status.
int run_stand_in(const char *name, char *const *arguments, char *const *variables)
    KERNEL(run_stand_in);
