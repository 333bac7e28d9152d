// What the files that write a run folder share.
#pragma once
#include "store/database.h"
#include "store/files/summary.h"
#include "store/folder.h"
#include "store/sources/source_cache.h"
#include "store/writer.h"

struct run_writer {
  struct folder_claim folder;
  const struct run_setup *setup;
  struct database database;
  bool has_checkpoint;
  int lock;                              // on the folder, for as long as it is written
  json_t *findings;                      // for summary.json
  bool is_outdated;                      // until its first checkpoint
  double sync_from, commit_due;          // on the clock
  byte_vector journals, synced_journals; // as frontier_put lists them
  u32_vector unsynced_tests;             // those of findings
  uint32_t test_count, place_count, call_count;
  byte_vector file, layouts, failed_allocations; // reused from test to test
  struct source_cache sources;
};

// Commits for the last time.
void commit_last(struct run_writer *writer);
void write_coverage(struct database *database, const struct run_result *result);
