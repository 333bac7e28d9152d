#include "frontends/llvm/firmware/target.h"

#include "frontends/llvm/compiler/flags.h"

#include <stddef.h>

enum processor target_processor(const char *triple) {
  if (FLAG_IS(triple, "*x32*", "*ilp32*", "*windows*", "*apple*", "*eb-*", "armeb*", "thumbeb*",
              "aarch64_*", "arm64_*"))
    return PROCESSOR_OTHER;
  return FLAG_IS(triple, "x86_64*", "amd64*", "i[3-6]86*") ? PROCESSOR_X86
         : FLAG_IS(triple, "aarch64*", "arm64*")           ? PROCESSOR_AARCH64
         : FLAG_IS(triple, "arm*", "thumb*")               ? PROCESSOR_ARM
         : FLAG_IS(triple, "riscv32*", "riscv64*")         ? PROCESSOR_RISCV
                                                           : PROCESSOR_OTHER;
}

bool target_is_32_bit(const char *triple) {
  return FLAG_IS(triple, "i[3-6]86*", "riscv32*") || target_processor(triple) == PROCESSOR_ARM;
}

bool target_is_bare_metal(const char *triple) { return !FLAG_IS(triple, "*linux*", "*bsd*"); }

bool target_is_cortex_m(const char *triple) { return FLAG_IS(triple, "thumbv*m[-.]*"); }
