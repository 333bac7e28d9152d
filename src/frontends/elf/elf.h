// The little of ELF that Tine needs: sections by name, in 32-bit and 64-bit little-endian files.
#pragma once
#include "base/error.h"
#include "base/vector.h"

// A view of bytes that someone else owns.
struct span {
  const uint8_t *at;
  size_t count;
};

typedef VECTOR(struct span) span_vector;

enum elf_kind {
  ELF_NONE, // not ELF, or damaged
  ELF_OBJECT,
  ELF_PROGRAM,
  ELF_LIBRARY,
};

bool elf_has_magic(struct span file);
// The processor of a file that has the magic, such as "AArch64"; NULL for x86-64.
const char *elf_processor(struct span file);
// Fails if the file is another system's kind of program.
bool elf_check_format(const char *path, struct span file, struct error *error);
enum elf_kind elf_kind_of(struct span file);
// Appends the contents of each section that has this name.
void elf_find_sections(struct span file, const char *name, span_vector *contents);
// Appends the strings of the dynamic section's entries that have this tag, such as DT_NEEDED. They
// point into the file.
void elf_find_dynamic_strings(struct span file, int tag, string_vector *strings);

// Renames a section in place, and keeps --gc-sections from dropping it. Does nothing unless the
// path is a regular ELF file that has it.
bool elf_claim_section(const char *path, const char *from, const char *to, struct error *error);
