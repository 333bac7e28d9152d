#include "store/details.h"

#include "base/text.h"
#include "store/storage.h"

#include <string.h>

// A folder from before a table was added has no rows of it.
static struct row select_all(struct database *database, const char *table) {
  bool exists = sqlite3_table_column_metadata(database->connection, NULL, table, NULL, NULL, NULL,
                                              NULL, NULL, NULL) == SQLITE_OK;
  char *sql =
      exists ? xformat("SELECT * FROM %s ORDER BY rowid", table) : xstrdup("SELECT 0 WHERE 0");
  struct row row = row_select(database, sql, 0);
  free(sql);
  return row;
}

static uint32_t read_link(struct row *row, size_t least, size_t most) {
  uint64_t number = row_number(row);
  if ((number < least || number > most) && !row->database->failed) {
    row->database->failed = true;
    fail(&row->database->cause, "%s is damaged: a row names another that is not there",
         row->database->path);
  }
  return (uint32_t)number;
}

static enum activity activity_named(const char *name) {
  for (enum activity activity = 0; name && activity < ACTIVITY_COUNT; activity++)
    if (strcmp(activity_name(activity), name) == 0)
      return activity;
  return ACTIVITY_OTHER;
}

static void read_profile(struct run_storage *storage, struct run_details *details) {
  struct database *database = &storage->database;
  for (struct row row = select_all(database, "places"); row_next(&row);) {
    struct place place = read_place(&row, storage);
    VECTOR_PUSH(details->places, (struct stack_entry){place, row_number(&row) != 0});
  }
  for (struct row row = select_all(database, "calls"); row_next(&row);) {
    uint32_t caller = read_link(&row, 0, details->calls.count);
    VECTOR_PUSH(details->calls,
                (struct call_record){caller, read_link(&row, 1, details->places.count)});
  }
  for (struct row row = select_all(database, "costs"); row_next(&row);) {
    row_number(&row);
    struct cost_record record = {.call = read_link(&row, 0, details->calls.count)};
    record.place = read_link(&row, 1, details->places.count);
    record.activity = activity_named(row_text(&row));
    for (enum cost cost = 0; cost < COST_COUNT; cost++)
      record.costs.at[cost] = row_number(&row);
    VECTOR_PUSH(details->costs, record);
  }
}

static void read_history(struct database *database, struct run_details *details) {
  for (struct row row = select_all(database, "tree"); row_next(&row);) {
    struct tree_record node = {.parent = read_link(&row, 0, details->tree.count)};
    node.place = read_link(&row, 0, details->places.count);
    node.paths = row_number(&row);
    node.waiting = row_number(&row);
    node.tests = row_number(&row);
    node.findings = row_number(&row);
    node.test = (uint32_t)row_number(&row);
    VECTOR_PUSH(details->tree, node);
  }
  for (struct row row = select_all(database, "progress"); row_next(&row);) {
    struct progress_record progress = {.seconds = row_real(&row)};
    progress.paths = row_number(&row);
    progress.waiting_states = row_number(&row);
    progress.lines_covered = row_number(&row);
    progress.findings = row_number(&row);
    progress.memory_bytes = row_number(&row);
    VECTOR_PUSH(details->progress, progress);
  }
}

static struct reach read_reach(struct row *row) {
  struct reach reach = {.covered = row_number(row)};
  reach.test = (uint32_t)row_number(row);
  reach.seconds = row_real(row);
  return reach;
}

static void read_coverage(struct run_storage *storage, struct run_details *details) {
  struct database *database = &storage->database;
  struct names *names = &storage->names;
  for (struct row row = select_all(database, "lines"); row_next(&row);) {
    struct line_record line = {.file = read_path(&row, storage)};
    line.directory = read_path(&row, storage);
    line.line = (uint32_t)row_number(&row);
    line.reach = read_reach(&row);
    line.function = read_text(&row, names);
    VECTOR_PUSH(details->lines, line);
  }
  for (struct row row = select_all(database, "branches"); row_next(&row);) {
    struct branch_record branch = {.line = read_link(&row, 1, details->lines.count)};
    branch.column = (uint32_t)row_number(&row);
    branch.ordinal = (uint32_t)row_number(&row);
    branch.side = (uint32_t)row_number(&row);
    branch.target_line = (uint32_t)row_number(&row);
    branch.reach = read_reach(&row);
    VECTOR_PUSH(details->branches, branch);
  }
  for (struct row row = select_all(database, "sources"); row_next(&row);) {
    struct source_record source = {.file = read_path(&row, storage)};
    source.directory = read_path(&row, storage);
    source.hash = row_number(&row);
    VECTOR_PUSH(details->sources, source);
  }
}

bool run_details_read(const struct stored_run *run, struct run_details *details,
                      struct error *error) {
  struct database *database = &run->storage->database;
  *details = (struct run_details){0};
  database_execute(database, "BEGIN");
  read_profile(run->storage, details);
  read_history(database, details);
  read_coverage(run->storage, details);
  database_commit(database);
  return database_check(database, error);
}

void run_details_free(struct run_details *details) {
  VECTOR_FREE(details->places);
  VECTOR_FREE(details->calls);
  VECTOR_FREE(details->costs);
  VECTOR_FREE(details->tree);
  VECTOR_FREE(details->lines);
  VECTOR_FREE(details->branches);
  VECTOR_FREE(details->sources);
  VECTOR_FREE(details->progress);
}
