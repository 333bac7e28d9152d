// run.db. SQLite's rollback journal protects it from a killed process. A write-ahead log would need
// memory that is shared with every reader, which NFS does not give, and a folder that is writable.
//
// With that journal, a commit needs every reader gone. So when one stays, the commit is written as
// a new file that takes the name, and the reader keeps the old one.
#include "store/database.h"

#include "base/system/clock.h"
#include "base/system/file.h"
#include "base/text.h"
#include "store/sources/source.h"

#include <string.h>

enum {
  DATABASE_VERSION = 1,
  APPLICATION_ID = 0x54696E65, // "Tine"
  PATIENCE_MILLISECONDS = 5000,
  LAST_COMMIT_MILLISECONDS = 100,
  MOST_REPLACED = 16,
};

static const double MOST_BLOCKED_SECONDS = 1;

static const struct {
  const char *name, *columns;
} tables[] = {
#define X(NAME, name, columns) {name, columns},
    TABLES(X)
#undef X
};

const char *table_name(enum table table) { return tables[table].name; }

static bool expect(struct database *database, int code) {
  if (code != SQLITE_OK && code != SQLITE_ROW && code != SQLITE_DONE && !database->failed) {
    database->failed = true;
    fail(&database->cause, "cannot use %s: %s", database->path,
         sqlite3_errmsg(database->connection));
  }
  return !database->failed;
}

void database_refuse(struct database *database, const char *why) {
  if (!database->failed)
    fail(&database->cause, "%s is damaged: %s", database->path, why);
  database->failed = true;
}

static void open_file(struct database *database, int flags) {
  char *absolute = file_absolute(database->path); // a relative name could pass for a URI
  expect(database,
         sqlite3_open_v2(absolute, &database->connection, flags | SQLITE_OPEN_NOMUTEX, NULL));
  free(absolute);
}

void database_execute(struct database *database, const char *sql) {
  if (!database->failed)
    expect(database, sqlite3_exec(database->connection, sql, NULL, NULL, NULL));
}

void database_add_tables(struct database *database) {
  byte_vector sql = {0};
  for (size_t i = 0; i < TABLE_COUNT; i++)
    text_append_format(&sql, "CREATE TABLE IF NOT EXISTS %s(%s);", tables[i].name,
                       tables[i].columns);
  database_execute(database, (const char *)sql.at);
  VECTOR_FREE(sql);
}

// The journal is emptied and not deleted, so it does no harm if the reader of a replaced file takes
// it for its own and deletes it. Nothing waits for the disk at first, since a whole run can be
// shorter than one fsync.
static void prepare_to_write(struct database *database) {
  database_execute(database, "PRAGMA synchronous=OFF; PRAGMA journal_mode=TRUNCATE");
  database->is_writing = true;
  database->is_synced = false;
  checksums_watch(database);
}

void database_create(struct database *database, const char *folder) {
  *database = (struct database){.path = file_join(folder, "run.db")};
  open_file(database, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE);
  prepare_to_write(database);
  char *sql = xformat("BEGIN; PRAGMA application_id=%d; PRAGMA user_version=%d", APPLICATION_ID,
                      DATABASE_VERSION);
  database_execute(database, sql);
  free(sql);
  database_add_tables(database);
}

uint64_t database_number(struct database *database, const char *sql) {
  uint64_t value = 0;
  for (struct row row = row_select(database, sql, 0); row_next(&row);)
    value = row_number(&row);
  return value;
}

bool database_has(struct database *database, enum table table) {
  char *sql = xformat("SELECT count(*) FROM sqlite_master WHERE name = '%s'", tables[table].name);
  bool has = database_number(database, sql);
  free(sql);
  return has;
}

void database_open(struct database *database, const char *folder) {
  // Writable where that is allowed, so that the journal of a killed run can be rolled back.
  *database = (struct database){.path = file_join(folder, "run.db")};
  open_file(database, SQLITE_OPEN_READWRITE);
  if (!database->failed)
    sqlite3_busy_timeout(database->connection, PATIENCE_MILLISECONDS);
  uint64_t application = database_number(database, "PRAGMA application_id");
  uint64_t version = database_number(database, "PRAGMA user_version");
  if (database->failed || (application == APPLICATION_ID && version <= DATABASE_VERSION)) {
    database_execute(database, "BEGIN");
    checksums_verify(database);
    database_commit(database);
    return;
  }
  database->failed = true;
  if (application != APPLICATION_ID)
    fail(&database->cause, "%s holds no run", database->path);
  else
    fail(&database->cause,
         "%s has version %u, and this Tine reads up to version %d; use a newer Tine",
         database->path, (unsigned)version, DATABASE_VERSION);
}

// SQLite takes this setting only between transactions.
static void start_syncing(struct database *database) {
  sqlite3_file *file = NULL;
  sqlite3_file_control(database->connection, "main", SQLITE_FCNTL_FILE_POINTER, (void *)&file);
  if (file->pMethods->xSync(file, SQLITE_SYNC_NORMAL) != SQLITE_OK)
    database->failed = !fail(&database->cause, "cannot write %s to the disk", database->path);
  database_execute(database, "PRAGMA synchronous=NORMAL");
  database->is_synced = true;
}

// An empty table's checksum says nothing of its columns.
static void check_columns(struct database *database) {
  for (size_t i = 0; i < TABLE_COUNT; i++) {
    char *sql =
        xformat("SELECT sql IS NOT 'CREATE TABLE %s(%s)' FROM sqlite_master WHERE name = '%s'",
                tables[i].name, tables[i].columns, tables[i].name);
    if (database_number(database, sql))
      database_refuse(database, "a table does not have the columns that this Tine writes");
    free(sql);
  }
}

void database_start_writing(struct database *database) {
  check_columns(database);
  // Writing to a damaged table, even one with no checksum, could damage the others.
  if (!database_number(database, "SELECT quick_check = 'ok' FROM pragma_quick_check(1)"))
    database_refuse(database, "its pages do not fit together");
  prepare_to_write(database);
  if (!database->failed && database->wants_sync)
    start_syncing(database);
  database_execute(database, "BEGIN IMMEDIATE");
  if (!database->failed)
    sqlite3_busy_timeout(database->connection, 0);
  database_add_tables(database);
}

static void forget_statements(struct database *database) {
  for (size_t i = 0; i < TABLE_COUNT; i++) {
    sqlite3_finalize(database->inserts[i]);
    database->inserts[i] = NULL;
  }
}

void database_close(struct database *database) {
  forget_statements(database);
  if (database->is_writing && database->connection) {
    sqlite3_exec(database->connection, "ROLLBACK", NULL, NULL, NULL);
    // This deletes the journal, unless it is needed.
    sqlite3_exec(database->connection, "PRAGMA journal_mode=DELETE", NULL, NULL, NULL);
  }
  sqlite3_close(database->connection);
  VECTOR_EACH (connection, database->replaced)
    sqlite3_close(*connection);
  VECTOR_FREE(database->replaced);
  for (size_t i = 0; i < TABLE_COUNT; i++)
    VECTOR_FREE(database->checksums[i].prefixes);
  free(database->path);
  *database = (struct database){0};
}

bool database_check(const struct database *database, struct error *error) {
  if (database->failed)
    *error = database->cause;
  return !database->failed;
}

bool database_check_test(struct database *database, uint32_t number, const char *path,
                         struct error *error) {
  if (!database_has(database, TABLE_TEST_FILES))
    return true;
  bool is_same = true;
  struct row row = row_select(database, "SELECT hash FROM test_files WHERE test = ?", number);
  while (row_next(&row))
    is_same = row_number(&row) == source_hash(path);
  return is_same || fail(error, "%s is damaged: it does not match its checksum", path);
}

// The old file stays reserved. Otherwise its readers would take the new file's journal for one that
// a crash left, and play it back. Reserving an empty file writes a journal, which must not be a
// file.
static void retire_connection(struct database *database) {
  forget_statements(database);
  database_execute(database, "ROLLBACK; PRAGMA journal_mode=MEMORY; BEGIN IMMEDIATE");
  if (database->replaced.count == MOST_REPLACED) {
    sqlite3_close(database->replaced.at[0]);
    memmove((void *)database->replaced.at, (void *)(database->replaced.at + 1),
            --database->replaced.count * sizeof(sqlite3 *));
  }
  VECTOR_PUSH(database->replaced, database->connection);
  database->connection = NULL;
}

static void commit_to_new_file(struct database *database) {
  sqlite3_int64 size = 0;
  uint8_t *image = sqlite3_serialize(database->connection, "main", &size, 0);
  if (!image) {
    database->failed = !fail(&database->cause,
                             "cannot copy %s, which a reader holds: out of memory", database->path);
    return;
  }
  retire_connection(database);
  database->failed =
      database->failed || !file_write_synced(database->path, image, (size_t)size, &database->cause);
  sqlite3_free(image);
  if (database->failed)
    return;
  open_file(database, SQLITE_OPEN_READWRITE);
  prepare_to_write(database);
}

// False if it is put off. New readers wait meanwhile, so those that are quick are gone next time.
static bool commit(struct database *database, bool may_put_off) {
  checksums_store(database);
  if (database->failed)
    return false;
  sqlite3_busy_timeout(database->connection, may_put_off ? 0 : LAST_COMMIT_MILLISECONDS);
  int code = sqlite3_exec(database->connection, "COMMIT", NULL, NULL, NULL);
  sqlite3_busy_timeout(database->connection, 0);
  if (code == SQLITE_BUSY && !database->blocked_since)
    database->blocked_since = clock_seconds();
  if (code != SQLITE_BUSY)
    expect(database, code);
  else if (may_put_off && clock_seconds() < database->blocked_since + MOST_BLOCKED_SECONDS)
    return false;
  else
    commit_to_new_file(database);
  database->blocked_since = 0;
  if (!database->failed && database->wants_sync && !database->is_synced)
    start_syncing(database);
  return true;
}

void database_next_batch(struct database *database) {
  if (commit(database, true))
    database_execute(database, "BEGIN");
}

void database_commit(struct database *database) {
  if (database->failed || sqlite3_get_autocommit(database->connection))
    return;
  if (database->is_writing)
    commit(database, false);
  else
    database_execute(database, "COMMIT");
}

static sqlite3_stmt *prepare(struct database *database, const char *sql) {
  sqlite3_stmt *statement = NULL;
  if (!database->failed)
    expect(database, sqlite3_prepare_v2(database->connection, sql, -1, &statement, NULL));
  return statement;
}

struct row row_new(struct database *database, enum table table) {
  if (!database->inserts[table]) {
    byte_vector sql = {0};
    text_append_format(&sql, "INSERT OR REPLACE INTO %s VALUES(?", tables[table].name);
    for (const char *comma = tables[table].columns; (comma = strchr(comma, ',')); comma++)
      text_append(&sql, ",?", 2);
    text_append(&sql, ")", 1);
    database->inserts[table] = prepare(database, (const char *)sql.at);
    VECTOR_FREE(sql);
  }
  return (struct row){database, database->inserts[table], 0};
}

void row_put_number(struct row *row, uint64_t number) {
  expect(row->database, sqlite3_bind_int64(row->statement, ++row->column, (sqlite3_int64)number));
}

void row_put_real(struct row *row, double number) {
  expect(row->database, sqlite3_bind_double(row->statement, ++row->column, number));
}

void row_put_text(struct row *row, const char *text) {
  expect(row->database, sqlite3_bind_text(row->statement, ++row->column, text, -1, SQLITE_STATIC));
}

void row_put_bytes(struct row *row, struct bytes bytes) {
  const void *at = bytes.count ? (const void *)bytes.at : "";
  expect(row->database,
         sqlite3_bind_blob64(row->statement, ++row->column, at, bytes.count, SQLITE_STATIC));
}

void row_put_place(struct row *row, const struct place *place) {
  row_put_text(row, place->file);
  row_put_text(row, place->directory);
  row_put_text(row, place->function);
  row_put_number(row, place->line);
  row_put_number(row, place->column);
}

void row_insert(struct row *row) {
  if (!row->database->failed)
    expect(row->database, sqlite3_step(row->statement));
  sqlite3_reset(row->statement);
}

struct row row_select(struct database *database, const char *sql, uint64_t key) {
  struct row row = {database, prepare(database, sql), 0};
  if (sqlite3_bind_parameter_count(row.statement))
    row_put_number(&row, key);
  return row;
}

bool row_next(struct row *row) {
  int code = row->database->failed ? SQLITE_DONE : sqlite3_step(row->statement);
  row->column = 0;
  if (expect(row->database, code) && code == SQLITE_ROW)
    return true;
  sqlite3_finalize(row->statement);
  return false;
}

uint64_t row_number(struct row *row) {
  return (uint64_t)sqlite3_column_int64(row->statement, row->column++);
}

double row_real(struct row *row) { return sqlite3_column_double(row->statement, row->column++); }

const char *row_text(struct row *row) {
  return (const char *)sqlite3_column_text(row->statement, row->column++);
}

struct bytes row_bytes(struct row *row) {
  struct bytes bytes = {.at = sqlite3_column_blob(row->statement, row->column)};
  bytes.count = (size_t)sqlite3_column_bytes(row->statement, row->column++);
  return bytes;
}

const char *test_outcome_name(enum test_outcome outcome) {
  static const char *const names[] = {
      [OUTCOME_EXIT] = "exit", [OUTCOME_FINDING] = "finding", [OUTCOME_PARTIAL] = "partial"};
  return names[outcome];
}
