// The compiler of hot bytecode, as the executor sees it. docs/internals/compiler.md explains it.
//
// Compiled code does only what the interpreter does on its fast path, and leaves everything else
// to the interpreter. So no result depends on what has been compiled.
#pragma once
#include "exec/tracing/waypoints.h"

void jit_start(struct exec *exec);
void jit_free(struct exec *exec);
void jit_add_function(struct exec *exec, const struct function *function);
// The interpreter has spent its budget in concrete code.
void jit_sample(struct exec *exec);
// Runs compiled code from the thread's next instruction, which is an entry, if it can. The
// instruction that is then next is the interpreter's. Returns whether coverage has seen it already.
bool jit_run(struct exec *exec);

// While a service runs, the newest frames are on the host's stack. These two look at those.

// 0 if none of them is the user's.
uint32_t compiled_user_location(const struct exec *exec);
uint32_t compiled_call_path(struct exec *exec);
