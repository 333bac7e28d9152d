// The inline assembly and the intrinsics with which firmware masks interrupts, orders its accesses
// and sleeps, for ARM, AArch64 and RISC-V; and x86's cli, sti and hlt.
#pragma once
#include "frontends/llvm/lower/builder.h"

// Each returns false, and has done nothing, if the current instruction is none of these.
bool lower_firmware_assembly(struct builder *builder, LLVMValueRef assembly);
// `name` comes without "llvm.".
bool lower_firmware_intrinsic(struct builder *builder, const char *name);
