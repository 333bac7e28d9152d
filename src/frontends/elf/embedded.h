// The bitcode that `tine cc` leaves in native files.
//
// Each object has its source's module in one section, which is not loaded at run time. A linker
// joins such sections end to end, so a program holds the modules of exactly the objects that went
// into it. A program that was linked with --wrap has a second section, which lists those symbols.
// The number in a section's name is the version of its format.
#pragma once
#include "frontends/elf/elf.h"

#define EMBEDDED_CLANG_SECTION ".llvmbc"
#define EMBEDDED_WRAPPED_SECTION ".tine.wrapped.1" // names, each ended by a NUL

// Moves what clang's -fembed-bitcode wrote into Tine's section. Under clang's name for it, ar and
// nm would take the object for one built with -flto, and Tine could not tell it from optimised
// code.
bool embedded_claim(const char *path, struct error *error);
// Whether the path is a regular ELF file that still has clang's section.
bool embedded_is_unclaimed(const char *path);

// Appends each module of an ELF file, in the linker's order. False if they are damaged.
bool embedded_find(struct span file, span_vector *modules);
// Appends the symbols that the file's linker wrapped. They point into the file.
void embedded_find_wrapped(struct span file, string_vector *symbols);
