// The program that the engine loads, as one file of bitcode for a native build.
#pragma once
#include "base/outcomes.h"
#include "frontends/llvm/front.h"

// Where a finding is looked for. Line 0 stands for every line.
struct check_site {
  enum finding_kind kind;
  uint32_t line;
};

typedef VECTOR(struct check_site) check_site_vector;

enum inserted_checks {
  INSERT_NOTHING,
  INSERT_OPERATION_CHECKS, // what UBSan would have put in the source, and some that it lacks
  INSERT_PROBES,           // let a sanitizer see into calls of libc, and the end of every scope
};

struct native_module_options {
  const char *attribute; // a sanitizer's, which the user's functions get; or NULL
  enum inserted_checks inserted;
  check_site_vector sites; // nothing is inserted elsewhere
};

// What a module must be linked with.
struct native_needs {
  bool has_cxx;
  char *rust_library; // for the caller to free; or NULL
};

bool native_module_write(const struct front_options *options,
                         const struct native_module_options *native, const char *path,
                         struct native_needs *needs, struct error *error);
