// The calls that only the kernel makes to the engine. engine.h has the others.
#pragma once
#include "engine.h"

// It takes what __tine_map returned.
void __tine_protect(void *memory, int read_only);
// Copies a string without forking on its length: up to a byte that is surely NUL, or as far as
// there is room and the bytes are surely there and set. Returns how many were copied.
size_t __tine_copy_text(char *to, const char *from, size_t room);
// Copies what fits of a file in a --host-folder, and returns its size, or -1 if it cannot be read.
// A link holds its target, and a folder holds its entries. File 0 lists the folders themselves,
// named by where they are shown.
int64_t __tine_host_read(uint32_t file, void *bytes, size_t room);
struct host_entry {
  int64_t size, modified;
  uint32_t file, mode;
  uint32_t length; // of the entry, which is a multiple of 8
  char name[];
};
