// What the fuzz targets share. A target asserts, or leaves it to the sanitizers to object.
#pragma once
#include "base/error.h"
#include "base/system/file.h"
#include "base/text.h"

#include <assert.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

// Empties a scratch folder, and makes it the working directory.
void fuzz_begin(void);
void fuzz_write(const char *path, const void *bytes, size_t count);
// Input that is refused must be given a cause.
#define FUZZ_CHECK(is_accepted, error) assert((is_accepted) || *(error).message)
