// The bitcode of a run that had a generated driver or stubs, with those added in the same way.
#pragma once
#include "cli/replay/build.h"

// `flags` are for the compiler's front end, and end with NULL. `sanitizers` may be NULL.
bool driven_write_bitcode(const struct builder *builder, const char *sanitizers,
                          const char *const *flags, const char *path, struct error *error);
