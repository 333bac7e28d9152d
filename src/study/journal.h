// What a study has measured: a line of JSON for each cell, appended as it ends. A cell is known by
// a hash of all that decides its result, so a plan that is edited keeps what still applies.
#pragma once
#include "base/error.h"
#include "base/map.h"
#include "report/study/grid.h"

#include <stdio.h>

struct journal_entry {
  struct measurement measurement;
  uint64_t engine; // a hash of the Tine that measured it
};

struct journal {
  char *path;
  FILE *file;
  VECTOR(struct journal_entry) entries;
  struct map by_key; // to an index in the entries
};

// The folder must be missing, empty or a study's, and no other study may be using it. The journal
// must be closed even after a failure.
bool journal_open(struct journal *journal, const char *folder, struct error *error);
void journal_close(struct journal *journal);

// What an earlier session measured, or NULL. Failed cells are not found, so they are tried again.
const struct journal_entry *journal_find(const struct journal *journal, uint64_t key);
// `command` is for whoever reads the file.
bool journal_append(struct journal *journal, uint64_t key, const struct journal_entry *entry,
                    const char *command, struct error *error);

// Each extends a hash, to one that is never 0.
uint64_t journal_hash_text(uint64_t hash, const char *text);
uint64_t journal_hash_file(uint64_t hash, const char *path);
