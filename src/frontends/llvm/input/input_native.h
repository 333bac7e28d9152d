// Reads the bitcode that `tine cc` left in programs, libraries, objects and archives.
#pragma once
#include "frontends/llvm/front.h"
#include "frontends/llvm/input/pieces.h"

struct loaded_file {
  const char *path;                // the real one, interned
  LLVMModuleRef module;            // NULL unless it is a shared library
  size_t first_needed, end_needed; // among the reader's libraries
  bool has_turn;                   // for its constructors
};

// Zeroed but for its first five fields at the start.
struct native_reader {
  LLVMContextRef context;
  const atomic_int *stop;
  struct pieces *pieces;
  struct folder_move moved;
  struct words *machine_files; // as in the options
  string_vector libraries;     // the real paths of those that are needed; some may be here twice
  struct map libraries_read;
  VECTOR(struct loaded_file) files; // those with bitcode, in the order that they were read
};

bool native_is_input(struct span file);
// Appends the modules of one ELF file, with its --wrap options applied.
bool native_open_modules(LLVMContextRef context, const char *name, struct span file,
                         module_vector *modules, struct error *error);
// Makes one module of a shared library's, consuming them. NULL on a conflict.
LLVMModuleRef native_join_library(module_vector *modules, const char *path, struct span file,
                                  struct error *error);
bool native_read(struct native_reader *reader, const char *path, struct span file,
                 struct error *error);
// Reads the shared libraries that were needed and not named, if they have bitcode.
bool native_read_libraries(struct native_reader *reader, struct error *error);
void native_reader_free(struct native_reader *reader);
