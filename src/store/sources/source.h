// The user's source files, as they are on disk now.
#pragma once
#include "store/records.h"

// The place's line, without its ending; "" if it cannot be read. The caller frees it.
char *source_line(const struct place *place);

// A hash of the file's contents, or 0 if it cannot be read.
uint64_t source_hash(const char *path);
uint64_t source_hash_bytes(const void *bytes, size_t count);
// Appends a line without its white space, so that formatting does not change it.
void source_append_squeezed(byte_vector *text, const char *line);
