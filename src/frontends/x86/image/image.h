// An ELF program or shared library, as the kernel and the dynamic linker would lay it out. Every
// address here is one in the running program, and anything that a file says has been checked.
#pragma once
#include "base/names.h"
#include "frontends/elf/elf.h"

#include <elfutils/libdw.h>
#include <gelf.h>

struct range {
  uint64_t start, end;
};

static inline bool range_holds(struct range range, uint64_t address) {
  return address - range.start < range.end - range.start;
}

// Neighbouring pages that are all writable, or all not.
struct segment {
  struct range range;
  uint64_t zeros_start;
  bool is_writable;
  uint32_t global; // among the program's
  uint64_t origin;
};

// The code that the tables for unwinding, or a symbol, take for one function.
struct extent {
  struct range range;
  uint64_t handlers; // its table of landing pads, or 0
  const char *name;  // or NULL
};

struct subprogram {
  struct range range;
  Dwarf_Die entry;
};

struct thread_data {
  uint64_t start, stored, size, alignment;
  uint64_t depth; // of its copy, below the thread pointer
};

struct image {
  const char *path;
  byte_vector file;
  Elf *elf;
  bool is_program, is_static, is_movable;
  bool is_users;  // it is no library that the system has supplied
  bool is_plugin; // only dlopen leads to it
  bool is_32_bit; // only a file of fragments may be

  uint64_t bias; // what is added to the file's own addresses
  struct range range;
  uint8_t *memory; // all of that range
  VECTOR(struct segment) segments;
  VECTOR(struct range) code, constants; // neither is ever writable
  struct range relocated_constants;
  uint64_t entry, headers, header_count, frame_index;
  struct thread_data thread_data;

  struct range dynamic;
  VECTOR(Elf64_Sym) symbols; // the dynamic ones
  VECTOR(Elf64_Rela) relocations;

  // See frames.c, variables.c and dwarf.c. These are filled in when they are first needed.
  bool has_extents, has_variables, has_sought_dwarf, has_sought_main, main_lacks_lines;
  VECTOR(struct range) variables;
  VECTOR(struct extent) extents; // in order
  Dwarf_CFI *frames;
  Dwarf *dwarf;
  VECTOR(struct subprogram) subprograms; // in order
};

// image.c

// NULL on bad input. Nothing is laid out yet.
struct image *image_open(const char *path, struct error *error);
// A movable image goes at `lowest` or above.
bool image_load(struct image *image, uint64_t lowest, struct error *error);
// Does both, for a file that is only to be looked at.
struct image *image_open_alone(const char *path, struct error *error);
void image_free(struct image *image);
bool image_is_damaged(const struct image *image, const char *part, struct error *error);
// NULL unless they are all in the image.
uint8_t *image_bytes(const struct image *image, uint64_t address, uint64_t count);
// 0 unless they are.
uint64_t image_number(const struct image *image, uint64_t address, unsigned count);
// NULL if there is none.
struct segment *image_segment(const struct image *image, uint64_t address);
const struct range *image_code(const struct image *image, uint64_t address);
bool image_is_constant(const struct image *image, uint64_t address, uint64_t count);

// dynamic.c

bool dynamic_read(struct image *image, struct error *error);
// The value of the dynamic section's entry, or 0.
uint64_t dynamic_value(const struct image *image, int64_t tag);
void dynamic_list_needed(const struct image *image, string_vector *names);
const char *dynamic_text(const struct image *image, uint64_t offset);
// Whether other files bind to the symbol with that number.
bool dynamic_exports(const struct image *image, size_t index);
// Appends the constructors or destructors, in the order of their tables, once those are relocated.
typedef VECTOR(uint64_t) address_vector;
void dynamic_list_initializers(const struct image *image, bool are_destructors,
                               address_vector *functions);

// variables.c. These give how many bytes of a variable there are from a place on, or else 0.

uint64_t image_static_room(struct image *image, uint64_t address);
// Each is an offset from where the stack pointer was at the function's entry, or 0 if not known.
struct frame_registers {
  int64_t stack_pointer, base_pointer;
};
// For the code at the address.
uint64_t image_local_room(struct image *image, uint64_t address, int64_t offset,
                          struct frame_registers registers);

// frames.c

// The dynamic ones, and any others.
void image_visit_symbols(struct image *image,
                         void (*visit)(struct image *image, const Elf64_Sym *symbol,
                                       const char *name));
const struct extent *image_extent(struct image *image, uint64_t address);
// Those that are never stripped are included.
void image_list_extents(struct image *image);
// Where the stack pointer is at the address, from where it was as the function was entered.
bool image_stack_depth(struct image *image, uint64_t address, int64_t *offset);
// Whether the function has put RAX on the stack for its caller, at the address.
bool image_saves_result(struct image *image, uint64_t address);

// What happens to an exception that leaves a call.
struct landing {
  uint64_t pad;    // 0 if it goes on to the caller
  bool terminates; // the function may not throw
  bool cleans_up;
  struct clause {
    int64_t selector; // what the pad is told; negative for a list of the types that may pass
    uint32_t first_type, type_count;
  } *clauses;
  size_t clause_count;
  address_vector types; // 0 stands for all
};

struct landing image_landing(struct image *image, uint64_t call);
void landing_free(struct landing *landing);
