// Turns one file of C or C++ into bitcode.
#pragma once
#include "frontends/llvm/compiler/database.h"
#include "frontends/llvm/front.h"

struct compiled {
  byte_vector bitcode; // the caller's to free, even after a failure
  bool needs_marks;    // it has the checks that frontends/llvm/lower/source_marks.h replaces
  bool has_templates;  // it is C++ that no optimiser has seen
};

// `entry` says how the file's own build compiles it, or is NULL; the result is then unoptimised,
// whatever its flags. The compiler's messages go to standard error.
bool compile_source(const struct front_options *options, const char *path,
                    const struct database_entry *entry, struct compiled *compiled,
                    struct error *error);
