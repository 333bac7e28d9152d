// A read-only view of the folders that the user names. Nothing else of the host can be reached:
// files are known by number, and a link within a folder is read but never followed.
#pragma once
#include "base/vector.h"

#include <stdbool.h>

struct host_folder {
  const char *path;
  const char *guest_path; // where the program sees it; if relative, in its working directory
};
typedef VECTOR(struct host_folder) host_folder_vector;

struct host_file {
  char *path;
  uint32_t mode;
  bool was_read, is_unreadable;
  byte_vector contents;
};

// A zeroed table is empty.
struct host_files {
  VECTOR(struct host_file) files;
};

// The contents that __tine_host_read describes, which last until the next call; or NULL. Each file
// is read once, so all paths see the same.
const byte_vector *host_files_read(struct host_files *files, const host_folder_vector *folders,
                                   uint32_t number);
void host_files_free(struct host_files *files);
