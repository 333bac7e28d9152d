// What the files that read a run folder share.
#pragma once
#include "store/database.h"
#include "store/reader.h"

// What a stored run points into.
struct run_storage {
  struct database database;
  struct names names;
  VECTOR(uint64_t) input_hashes, library_hashes;
  VECTOR(struct loss_record) losses;
  VECTOR(struct listed_finding) listed;
  string_vector assumptions;
};

// Each interns what it reads. A NULL in the table is "", except to the first.
const char *read_optional(struct row *row, struct names *names);
const char *read_text(struct row *row, struct names *names);
struct place read_place(struct row *row, struct names *names);
