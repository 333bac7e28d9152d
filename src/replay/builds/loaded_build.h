// The code for a build that starts from the modules that the engine loads, rather than from C.
#pragma once
#include "frontends/llvm/native/module.h"
#include "replay/builds/build.h"

// `flags` are added for the inputs that are C, and end with NULL.
bool loaded_write_bitcode(const struct builder *builder, const char *sanitizers,
                          enum inserted_checks inserted, const char *const *flags, const char *path,
                          struct native_needs *needs, struct error *error);
