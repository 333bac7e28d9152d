// Makes the engine's copy of Rust's standard library from the bitcode that the toolchain ships.
#pragma once
#include "frontends/llvm/front.h"

// Raise this when what is made of the library or of a crate changes, since both are kept.
enum { RUST_LIBRARY_REVISION = 3 };

// Writes RUST_LIBRARY in the folder from its RUST_NATIVE_LIBRARY, and finishes its RUST_HARNESS.
bool rust_library_make(const char *folder, const struct front_options *options,
                       struct error *error);
