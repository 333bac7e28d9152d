// Machine code as text, for reports. Addresses here are the file's own, as objdump shows them.
#pragma once
#include "base/vector.h"

struct image;

// NULL if the file cannot be read as a program or a library for x86-64.
struct image *disassembly_open(const char *path);
void disassembly_close(struct image *image);

// The instruction in Intel's syntax, for the caller to free; "" if there is none.
char *disassembly_text(const struct image *image, uint32_t address);
// Appends the addresses of the instructions of the function that holds this one, in order. It is
// alone if that function's bounds are not known, or if reading from the start passes over it.
void disassembly_list_routine(struct image *image, uint32_t address, u32_vector *addresses);
