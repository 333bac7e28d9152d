// Finds the entries of DWARF that describe some code.
#pragma once
#include "frontends/x86/image/image.h"

// False if the image says nothing of the function there.
bool image_subprogram(struct image *image, uint64_t address, Dwarf_Die *subprogram);
// Moves to the block or inlined call inside the scope that has the code at the file's own address.
bool scope_at(Dwarf_Die *scope, uint64_t offset);
