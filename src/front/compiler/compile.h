// Turns one C file into bitcode.
#pragma once
#include "front/compiler/database.h"
#include "front/front.h"

// Replaces `bitcode`. `entry` says how the file's own build compiles it, or is NULL; the result is
// then unoptimised, whatever its flags. The compiler's messages go to standard error.
bool compile_source(const struct front_options *options, const char *path,
                    const struct database_entry *entry, byte_vector *bitcode, struct error *error);
