// Joins bitcode to the machine code that it runs with; see frontends/x86/machine.h.
#pragma once
#include "frontends/llvm/lower/builder.h"

#define MACHINE_RESOLVE "__x86_resolve"

// host.c

struct machine_host host_of(struct unit *unit);
// The function that starts the machine code's program or entry, or NULL.
LLVMValueRef host_main(struct unit *unit);
// Links what the machine code needs of the runtime.
void host_prepare(struct unit *unit);
// Makes `unit->machine`.
void host_link(struct unit *unit);

// prototypes.c

// `holder` is a function or a call.
void prototype_of(struct unit *unit, LLVMValueRef holder, struct prototype *prototype);
void lower_machine_call(struct builder *builder, operand target);
