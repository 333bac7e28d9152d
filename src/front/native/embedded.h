// The bitcode that `tine cc` leaves in native files.
//
// Each object has its source's module in one section, which is not loaded at run time. A linker
// joins such sections end to end, so a program holds the modules of exactly the objects that went
// into it. The number in the section's name is the version of this format.
#pragma once
#include "front/native/elf.h"

// Moves what clang's -fembed-bitcode wrote into Tine's section. Under clang's name for it, ar and
// nm would take the object for one built with -flto, and Tine could not tell it from optimised
// code.
bool embedded_claim(const char *path, struct error *error);

// Appends each module of an ELF file, in the linker's order. False if they are damaged.
bool embedded_find(struct span file, span_vector *modules);
