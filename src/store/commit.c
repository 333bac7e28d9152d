// Commits a run's batches. What a commit counts on reaches the disk first.
#include "base/system/clock.h"
#include "base/system/file.h"
#include "store/files/frontier.h"
#include "store/writing.h"

static const double PERIOD_PER_COST = 100, MOST_PERIOD = 5;

static bool sync_tests(struct run_writer *writer, struct error *error) {
  bool is_synced = true;
  for (size_t i = 0; i < writer->unsynced_tests.count && is_synced; i++) {
    char *name = test_file_name(writer->setup->flat, writer->unsynced_tests.at[i]);
    char *path = file_join(writer->folder.path, name), *folder = file_beside(path, ".");
    is_synced = file_sync(path, error) && (i || file_sync(folder, error));
    free(folder);
    free(path);
    free(name);
  }
  writer->unsynced_tests.count = 0;
  return is_synced;
}

static void sync_files(struct run_writer *writer, bool is_last) {
  struct database *database = &writer->database;
  // However short it was, a run that leaves work is meant to be gone on with.
  database->wants_sync |= clock_seconds() >= writer->sync_from ||
                          (writer->journals.count && (is_last || writer->setup->shard));
  if (!database->wants_sync || database->failed)
    return;
  database->failed = !sync_tests(writer, &database->cause) ||
                     !frontier_sync(writer->folder.path, wire_of(&writer->journals),
                                    wire_of(&writer->synced_journals), &database->cause);
  writer->synced_journals.count = 0;
  wire_put_raw(&writer->synced_journals, writer->journals.at, writer->journals.count);
}

void run_writer_flush(struct run_writer *writer) {
  double begun = clock_seconds();
  sync_files(writer, false);
  database_next_batch(&writer->database);
  double now = clock_seconds(), period = PERIOD_PER_COST * (now - begun);
  if (writer->database.wants_sync)
    writer->commit_due = now + (period < MOST_PERIOD ? period : MOST_PERIOD);
}

void run_writer_flush_if_due(struct run_writer *writer) {
  if (clock_seconds() >= writer->commit_due)
    run_writer_flush(writer);
}

void commit_last(struct run_writer *writer) {
  sync_files(writer, true);
  database_commit(&writer->database);
}
