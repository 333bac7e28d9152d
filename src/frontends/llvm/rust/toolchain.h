// The user's own rustc, and what Tine builds with it once and keeps in the user's cache.
#pragma once
#include "frontends/llvm/compiler/words.h"
#include "frontends/llvm/front.h"
#include "frontends/llvm/input/module.h"

#define RUST_TARGET "x86_64-unknown-linux-gnu"
// Files of the toolchain's folder: Rust's standard library as bitcode and as machine code, and the
// code of Tine's crate `kani`.
#define RUST_LIBRARY "std.a"
#define RUST_NATIVE_LIBRARY "native.a"
#define RUST_HARNESS "kani.bc"

// The folder, for the caller to free; NULL on failure. rustup chooses a toolchain by the directory
// in which rustc runs, which is that of the first Cargo.toml among the inputs if there is one.
char *toolchain_prepare(const struct front_options *options, struct error *error);
// Adds the flags with which each crate is compiled.
void toolchain_add_flags(const char *folder, struct words *line);
// Runs rustc or Cargo, whose messages go to standard error. `output` may be NULL.
bool toolchain_run(struct words *line, const char *directory, const char *const *environment,
                   const struct front_options *options, byte_vector *output, struct error *error);
// Appends the bitcode of each of an archive's objects whose name `wants` accepts, if it is given.
bool rust_find_bitcode(struct span archive, bool (*wants)(const char *member), span_vector *found);
