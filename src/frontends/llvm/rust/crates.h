// Compiles a .rs file, or a Cargo package with all that it needs, to bitcode.
#pragma once
#include "frontends/llvm/front.h"

struct crate {
  char *name; // for messages
  byte_vector bitcode;
  bool is_foreign; // it is from a registry, so its proofs are not the user's
};

typedef VECTOR(struct crate) crate_vector;

// `toolchain` is the folder from toolchain_prepare.
bool rustc_compile(const char *path, const char *toolchain, const struct front_options *options,
                   crate_vector *crates, struct error *error);
// A .rs file among the inputs chooses the package's target.
bool cargo_compile(const char *manifest, const char *toolchain, const struct front_options *options,
                   crate_vector *crates, struct error *error);
void crates_free(crate_vector *crates);
// For the crate under test, and not those that it needs. They include the user's "-D" and
// "--cflag".
void rustc_add_root_flags(const char *toolchain, const struct front_options *options,
                          struct words *line);
