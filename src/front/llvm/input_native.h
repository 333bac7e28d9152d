// Reads the bitcode that `tine cc` left in programs, libraries, objects and archives.
#pragma once
#include "front/llvm/pieces.h"

// Zeroed but for its first two fields at the start.
struct native_reader {
  LLVMContextRef context;
  struct pieces *pieces;
  string_vector libraries; // the real paths of those that are needed; some may be here twice
  struct map libraries_read;
};

bool native_is_input(struct span file);
bool native_read(struct native_reader *reader, const char *path, struct span file,
                 struct error *error);
// Reads the shared libraries that were needed and not named, if they have bitcode.
bool native_read_libraries(struct native_reader *reader, struct error *error);
void native_reader_free(struct native_reader *reader);
