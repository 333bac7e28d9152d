// Chooses and claims the folder that a run writes to.
#pragma once
#include "base/error.h"

struct folder_claim {
  char *path;   // the caller frees it
  bool created; // it did not exist before
};

// Makes the folder and, unless it is flat, its tests/: two runs that race for one folder cannot
// both get that. `path` is as for run_writer_new.
bool folder_claim(const char *path, bool flat, struct folder_claim *claim, struct error *error);
// Undoes a claim, with whatever run.db was started there.
void folder_release(const struct folder_claim *claim);
// Points tine-last at the folder, unless something that is not a link has that name.
void folder_link_as_last(const struct folder_claim *claim);
// Returns a descriptor to close, or -1 if another process is writing the folder. Where the file
// system has no locks, it succeeds.
int folder_lock(const char *path);
// Keeps writers out of the folder until this process ends. False if one is there.
bool folder_keep_at_rest(const char *path);
// Whether the file, which need not exist, is one that a run keeps in its folder.
bool folder_owns(const char *path);
