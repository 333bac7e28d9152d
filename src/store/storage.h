// What the files that read a run folder share.
#pragma once
#include "store/database.h"
#include "store/reader.h"

// What a stored run points into.
struct run_storage {
  struct database database;
  struct names names;
  VECTOR(uint64_t) input_hashes, library_hashes;
  dependency_vector files; // the inputs, and each dependency that is a file
  struct folder_move moved;
  VECTOR(struct folder_move) earlier_moves; // to each place where the run was resumed
  VECTOR(struct loss_record) losses;
  VECTOR(struct listed_finding) listed;
  string_vector assumptions;
};

// Each interns what it reads. A NULL in the table is "", except to the first.
const char *read_optional(struct row *row, struct names *names);
const char *read_text(struct row *row, struct names *names);
// These two give a path as it is now, if the project has moved.
const char *read_path(struct row *row, struct run_storage *storage);
struct place read_place(struct row *row, struct run_storage *storage);

// project.c

// Finds where the project is now, and relocates the paths in the run's setup.
void project_find(struct stored_run *run);
// `path` must be interned in the storage, and so is the result.
const char *relocated(struct run_storage *storage, const char *path);
