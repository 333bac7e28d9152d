// The processors that Tine compiles for, by their target triples. All are little-endian.
//
// Tine's libc is built only for x86. A program for another processor uses the build whose pointers
// are as wide as its own, through headers that declare only what means the same on both.
#pragma once
#include <stdbool.h>

enum processor {
  PROCESSOR_X86,
  PROCESSOR_ARM,
  PROCESSOR_AARCH64,
  PROCESSOR_RISCV,
  PROCESSOR_OTHER
};

enum processor target_processor(const char *triple);
bool target_is_32_bit(const char *triple);
bool target_is_bare_metal(const char *triple);
// The triple is as clang has completed it.
bool target_is_cortex_m(const char *triple);
