// What Tine finds on the machine that it runs on.
#pragma once
#include <stdint.h>

// The compiler that Tine was built to work with.
const char *machine_compiler(void);

// A program from the same LLVM, such as "opt". The caller frees the path.
char *machine_llvm_tool(const char *name);

// Tine itself. The caller frees the path.
char *machine_executable(void);

// A file or folder that was installed beside the executable, such as "runtime" or "include". The
// caller frees the path.
char *machine_resource(const char *name);

// How many cores this process may keep busy.
uint64_t machine_cores(void);

// 4 GB or, if that is less, half of what the machine, the container or the job has for each rank.
uint64_t machine_default_memory(void);
