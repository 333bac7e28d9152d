// The checksums of run.db's tables. Each commit stores them, and opening the file checks them.
#pragma once
#include "base/vector.h"

#include <stdbool.h>

// The hash of a table's rows up to this one.
struct row_checksum {
  int64_t rowid;
  uint64_t hash;
};

struct table_checksum {
  VECTOR(struct row_checksum) prefixes; // so that a commit reads only the rows that are new
  bool has_changed;
};

struct database;

// What source_hash gives for a file with these contents.
uint64_t contents_hash(const byte_vector *contents);

// Notes from now on which rows the connection changes.
void checksums_watch(struct database *database);
void checksums_store(struct database *database);
// Fails the database if a table is not as it was committed.
void checksums_verify(struct database *database);
