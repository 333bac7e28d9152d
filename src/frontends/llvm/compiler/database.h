// A compilation database: the compile_commands.json that CMake, Meson and Bear write.
#pragma once
#include "base/system/folder_move.h"
#include "frontends/llvm/compiler/request.h"

struct database_entry {
  char *directory;
  char *file; // as the command names it, from `directory`
  char *path; // its real path
  struct compiler_request request;
  const char *foreign_word; // what shows that it is for a processor other than x86, or NULL
};

// A zeroed database is empty.
struct database {
  VECTOR(struct database_entry) entries;
};

// Adds the entries for C files; of several for one file, the first. The database must be freed even
// after a failure.
bool database_load(struct database *database, const char *path, struct folder_move moved,
                   struct error *error);
// The entry for the file at `path`, or NULL.
const struct database_entry *database_find(const struct database *database, const char *path);
void database_free(struct database *database);
