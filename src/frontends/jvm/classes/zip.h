// Reads jars and the JDK's modules, which are zip files.
#pragma once
#include "base/error.h"
#include "base/vector.h"

struct zip;

struct zipped_file {
  const char *name;
  uint64_t size;
  uint32_t checksum; // CRC-32
  uint64_t place[2];
};

// NULL on bad input.
struct zip *zip_open(const char *path, struct error *error);
// It may be NULL.
void zip_close(struct zip *archive);
bool zip_list(struct zip *archive, void (*visit)(void *context, const struct zipped_file *file),
              void *context, struct error *error);
bool zip_read(struct zip *archive, const uint64_t place[2], byte_vector *bytes,
              struct error *error);
// Leaves `bytes` empty if there is no such file.
bool zip_read_named(struct zip *archive, const char *name, byte_vector *bytes, struct error *error);
