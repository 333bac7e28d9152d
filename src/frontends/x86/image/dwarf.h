// Finds the entries of DWARF that describe some code.
#pragma once
#include "frontends/x86/image/image.h"

// False if the image says nothing of the function there.
bool image_subprogram(struct image *image, uint64_t address, Dwarf_Die *subprogram);
// Moves to the block or inlined call inside the scope that has the code at the file's own address.
bool scope_at(Dwarf_Die *scope, uint64_t offset);

// An entry's attributes, or those of the entry that it is an instance of. Each gives 0 for none.
uint64_t entry_number(Dwarf_Die *entry, unsigned name);
const char *entry_text(Dwarf_Die *entry, unsigned name);
bool entry_link(Dwarf_Die *entry, unsigned name, Dwarf_Die *target);
