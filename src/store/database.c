// run.db. Its journal protects it from a killed process. Nothing waits for the disk, since a whole
// run can be shorter than one fsync.
#include "store/database.h"

#include "base/file.h"
#include "base/text.h"

#include <string.h>

enum {
  DATABASE_VERSION = 1,
  APPLICATION_ID = 0x54696E65, // "Tine"
  PATIENCE_MILLISECONDS = 5000,
};

static const struct {
  const char *name, *columns;
} tables[] = {
#define X(NAME, name, columns) {name, columns},
    TABLES(X)
#undef X
};

static bool expect(struct database *database, int code) {
  if (code != SQLITE_OK && code != SQLITE_ROW && code != SQLITE_DONE && !database->failed) {
    database->failed = true;
    fail(&database->cause, "cannot use %s: %s", database->path,
         sqlite3_errmsg(database->connection));
  }
  return !database->failed;
}

static void open_file(struct database *database, const char *folder, int flags) {
  *database = (struct database){.path = file_join(folder, "run.db")};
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

void database_create(struct database *database, const char *folder) {
  open_file(database, folder, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE);
  char *sql = xformat("PRAGMA synchronous=OFF; BEGIN; PRAGMA application_id=%d;"
                      "PRAGMA user_version=%d;",
                      APPLICATION_ID, DATABASE_VERSION);
  database_execute(database, sql);
  free(sql);
  database_add_tables(database);
}

static uint64_t read_number(struct database *database, const char *sql) {
  uint64_t value = 0;
  for (struct row row = row_select(database, sql, 0); row_next(&row);)
    value = row_number(&row);
  return value;
}

bool database_has(struct database *database, enum table table) {
  char *sql = xformat("SELECT count(*) FROM sqlite_master WHERE name = '%s'", tables[table].name);
  bool has = read_number(database, sql);
  free(sql);
  return has;
}

void database_open(struct database *database, const char *folder) {
  // Writable where that is allowed, so that the journal of a killed run can be rolled back.
  open_file(database, folder, SQLITE_OPEN_READWRITE);
  if (!database->failed)
    sqlite3_busy_timeout(database->connection, PATIENCE_MILLISECONDS);
  uint64_t application = read_number(database, "PRAGMA application_id");
  uint64_t version = read_number(database, "PRAGMA user_version");
  if (database->failed || (application == APPLICATION_ID && version <= DATABASE_VERSION))
    return;
  database->failed = true;
  if (application != APPLICATION_ID)
    fail(&database->cause, "%s holds no run", database->path);
  else
    fail(&database->cause,
         "%s has version %u, and this Tine reads up to version %d; use a newer Tine",
         database->path, (unsigned)version, DATABASE_VERSION);
}

void database_close(struct database *database) {
  for (size_t i = 0; i < TABLE_COUNT; i++)
    sqlite3_finalize(database->inserts[i]);
  sqlite3_close(database->connection);
  free(database->path);
  *database = (struct database){0};
}

bool database_check(const struct database *database, struct error *error) {
  if (database->failed)
    *error = database->cause;
  return !database->failed;
}

void database_next_batch(struct database *database) {
  if (database->failed)
    return;
  int code = sqlite3_exec(database->connection, "COMMIT; BEGIN", NULL, NULL, NULL);
  if (code != SQLITE_BUSY)
    expect(database, code);
}

void database_commit(struct database *database) {
  if (database->failed || sqlite3_get_autocommit(database->connection))
    return;
  sqlite3_busy_timeout(database->connection, PATIENCE_MILLISECONDS);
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
