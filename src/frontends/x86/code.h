// What the parts of the front end share.
#pragma once
#include "frontends/x86/fragment.h"
#include "frontends/x86/graph/graph.h"
#include "frontends/x86/image/image.h"
#include "frontends/x86/machine.h"

struct routine;

// In place of a function that a slot leads to: the next word is an offset from the thread pointer.
enum { THREAD_DESCRIPTOR = 1 };

struct export {
  struct image *image;
  const Elf64_Sym *symbol;
};

struct machine_code {
  VECTOR(struct image *) images; // in the order that symbols are looked for
  struct names names;
  struct map exports; // from a name to its number in `export_list`, plus 1
  VECTOR(struct export) export_list;
  bool needs_cxx;

  // The rest depends on the bitcode, and holds for all copies of one program.
  uint32_t bitcode_keys;
  uint64_t thread_pointer; // as an offset in the memory that each thread has its own of
  struct map bound_slots;  // from a word of a table of imports to the function that it leads to
  struct map replaced;     // from a routine to the runtime's function that runs in its place
  struct map routines;     // by address
  struct map prototypes;   // by key, plus 1
  uint64_t clock;          // of the search for live registers
  ref recent[RECENT_NODES];
  VECTOR(struct value) symbols; // what a fragment's undefined ones stand for
};

struct machine_link {
  struct machine_code *code;
  struct program *program;
  struct machine_host host;
  uint32_t thread_global, spare_global, table_global, frame_site;
  uint64_t entry_function;
  address_vector roots;            // code whose address is known before any runs
  address_vector resolvers;        // each after the word that it fills in
  struct map locations;            // by address
  bool uses_rare_results;          // of some call through a pointer
  const struct fragment *fragment; // if that is all the code; else NULL
};

// A routine becomes up to four functions, whose keys are in this order. The first two take and give
// just the registers that it needs to. The doors are for calls through pointers, and all take and
// give the same. A function of the bitcode has the doors too.
enum variant {
  VARIANT_PLAIN, // it gives back only what the convention allows
  VARIANT_FULL,  // and every other register that it sets
  VARIANT_DOOR,
  VARIANT_FULL_DOOR, // also for the results that few functions have
  VARIANT_COUNT,
};

// files.c

// Adds them with the libraries that they need or, on bad input, nothing.
bool code_add_files(struct machine_code *code, string_vector paths, struct folder_move moved,
                    struct error *error);
void code_list_exports(struct machine_code *code);
const char *code_library_name(const struct image *image);
struct image *code_image_at(const struct machine_code *code, uint64_t address);
// With its origin, if it is in an image.
struct value code_pointer(const struct machine_code *code, uint64_t address);
const struct export *code_export(const struct machine_code *code, const char *name);
static inline bool code_is_bitcode(const struct machine_code *code, uint64_t address) {
  return address - FUNCTION_BASE < (uint64_t)code->bitcode_keys * FUNCTION_STRIDE &&
         address % FUNCTION_STRIDE == 0;
}
static inline uint32_t bitcode_key(uint64_t address) {
  return (uint32_t)((address - FUNCTION_BASE) / FUNCTION_STRIDE);
}

// addresses.c

// Of a place such as "sed+0x10ed", or 0.
uint64_t code_address_of_place(const struct machine_code *code, const char *text);

// relocate.c

// Whether the runtime's definition is used even where a file has its own.
bool name_is_runtimes(const char *name);
void link_relocate(struct machine_link *link);

// link.c

// The key of one of the runtime's functions for machine code.
uint32_t link_helper(const struct machine_link *link, const char *name);
const struct prototype *link_prototype(const struct machine_link *link, uint32_t key);

// functions.c

// That of the function's first variant; 0 if there is no code at the address.
uint32_t code_key(const struct machine_code *code, uint64_t address);
// The index of a routine's function in the program.
uint32_t link_function(struct machine_link *link, uint64_t address, enum variant variant);

// fragment/inline.c

// What an address in a fragment's code stands for, or 0.
struct value fragment_pointer(const struct machine_code *code, uint64_t address);
// False for another fragment's code, and for code that could not be linked.
bool fragment_may_run(const struct fragment *fragment, struct range code);

// image/source.c

uint32_t link_location(struct machine_link *link, struct image *image, uint64_t address,
                       const char *function);
// The location that the instruction has been given, or 0.
uint32_t link_known_location(const struct machine_link *link, uint64_t address);
// Whether an instruction outside the range has it too, as those of one source line do.
bool link_location_is_shared(const struct machine_link *link, uint32_t location,
                             struct range range);
const char *link_routine_name(struct machine_link *link, struct image *image, uint64_t address);
