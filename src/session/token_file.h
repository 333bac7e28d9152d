// The files of --dict, in the format of AFL and libFuzzer.
#pragma once
#include "base/error.h"
#include "base/vector.h"

// Appends each token as wire_put_bytes does.
bool token_file_read(const char *path, byte_vector *tokens, struct error *error);
