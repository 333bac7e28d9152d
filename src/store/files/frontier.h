// The states that wait, as journals in a run's folder `frontier`: one for each worker and session.
//
// A state is open from its entry until that is closed, or until another journal takes it. The shelf
// lists the open states that are in no worker's memory.
#pragma once
#include "base/error.h"
#include "base/journal.h"

struct ticket {
  uint32_t journal; // from 1
  uint64_t offset;
};
typedef VECTOR(struct ticket) ticket_vector;

// A file may go on with what was never committed.
struct journal_file {
  uint64_t length, hash;
  struct journal_hasher *hasher; // once this process has appended to it
};

struct frontier {
  char *folder;
  VECTOR(struct journal_file) journals;
  ticket_vector shelf;
};

void frontier_init(struct frontier *frontier, const char *run_folder);
void frontier_free(struct frontier *frontier);
// Takes the list of lengths and checksums that frontier_put wrote, and shelves every open state.
bool frontier_load(struct frontier *frontier, struct wire list, struct error *error);
void frontier_put(const struct frontier *frontier, byte_vector *out);
// Waits until the journals of `list` are on the disk, as those of the earlier list `synced` are.
bool frontier_sync(const char *run_folder, struct wire list, struct wire synced,
                   struct error *error);
// Deletes the files, once no state is open.
void frontier_remove(struct frontier *frontier);

uint32_t frontier_new_journal(struct frontier *frontier);
// Adds whole records, and shelves the states that they say have been.
bool frontier_append(struct frontier *frontier, uint32_t journal, struct wire records,
                     struct error *error);
// The journal's writer is gone. Shelves its open states, and those of `handed` that it never took.
bool frontier_recover(struct frontier *frontier, uint32_t journal, const ticket_vector *handed,
                      struct error *error);
// Appends each ticket with its work item, as two numbers and bytes.
bool frontier_put_items(const struct frontier *frontier, const struct ticket *tickets, size_t count,
                        byte_vector *out, struct error *error);
// Shelves such items of another run, in a new journal.
bool frontier_import(struct frontier *frontier, struct wire items, struct error *error);
