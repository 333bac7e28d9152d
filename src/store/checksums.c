// docs/reference/run-folder.md says how a table is hashed. Rows are read back, and not hashed as
// they are put, so the checksums follow any statement.
#include "store/database.h"

#include <string.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

enum { FIRST_CHECKED_REVISION = 2 };

uint64_t contents_hash(const byte_vector *contents) {
  return contents->at ? XXH64(contents->at, contents->count, 0) : 0;
}

// The profile is rewritten in place all the time, and no verdict rests on it.
static bool has_checksum(enum table table) {
  return table != TABLE_CHECKSUMS && table != TABLE_PLACES && table != TABLE_CALLS &&
         table != TABLE_COSTS && table != TABLE_TREE && table != TABLE_PROGRESS;
}

static uint64_t hash_column(struct row *row, uint64_t hash) {
  int type = sqlite3_column_type(row->statement, row->column);
  uint64_t seed = hash + (uint64_t)type;
  if (type == SQLITE_INTEGER)
    return XXH64(&(uint64_t){row_number(row)}, sizeof(uint64_t), seed);
  if (type == SQLITE_FLOAT)
    return XXH64(&(double){row_real(row)}, sizeof(double), seed);
  struct bytes bytes = row_bytes(row);
  return bytes.at ? XXH64(bytes.at, bytes.count, seed) : XXH64("", 0, seed);
}

// Returns the hash of the whole table.
static uint64_t hash_new_rows(struct database *database, enum table table) {
  struct table_checksum *checksum = &database->checksums[table];
  bool continues = checksum->prefixes.count;
  struct row_checksum last = continues ? VECTOR_LAST(checksum->prefixes) : (struct row_checksum){0};
  char *sql = xformat("SELECT rowid, * FROM %s %s ORDER BY rowid", table_name(table),
                      continues ? "WHERE rowid > ?" : "");
  for (struct row row = row_select(database, sql, (uint64_t)last.rowid); row_next(&row);) {
    last.rowid = sqlite3_column_int64(row.statement, 0);
    while (row.column < sqlite3_column_count(row.statement))
      last.hash = hash_column(&row, last.hash);
    if (table != TABLE_KEPT) // which alone loses some of its rows at each checkpoint
      checksum->prefixes.count = 0;
    VECTOR_PUSH(checksum->prefixes, last);
  }
  free(sql);
  return last.hash;
}

static void note_change(void *context, int operation, const char *schema, const char *name,
                        sqlite3_int64 rowid) {
  (void)operation, (void)schema;
  struct database *database = context;
  enum table table = 0;
  while (table < TABLE_COUNT && strcmp(table_name(table), name) != 0)
    table++;
  if (table == TABLE_COUNT || !has_checksum(table))
    return;
  struct table_checksum *checksum = &database->checksums[table];
  checksum->has_changed = true;
  while (checksum->prefixes.count && VECTOR_LAST(checksum->prefixes).rowid >= rowid)
    checksum->prefixes.count--;
}

// Otherwise SQLite empties a table in one step, and does not tell of its rows.
static int delete_by_row(void *context, int action, const char *table, const char *column,
                         const char *schema, const char *trigger) {
  (void)context, (void)table, (void)column, (void)schema, (void)trigger;
  return action == SQLITE_DELETE ? SQLITE_IGNORE : SQLITE_OK;
}

void checksums_watch(struct database *database) {
  if (database->failed)
    return;
  sqlite3_update_hook(database->connection, note_change, database);
  sqlite3_set_authorizer(database->connection, delete_by_row, NULL);
}

void checksums_store(struct database *database) {
  for (enum table table = 0; table < TABLE_COUNT; table++) {
    if (!database->checksums[table].has_changed)
      continue;
    database->checksums[table].has_changed = false;
    uint64_t hash = hash_new_rows(database, table);
    struct row row = row_new(database, TABLE_CHECKSUMS);
    row_put_text(&row, table_name(table));
    row_put_number(&row, hash);
    row_insert(&row);
  }
}

static uint64_t stored_hash(struct database *database, enum table table) {
  char *sql = xformat("SELECT hash FROM checksums WHERE name = '%s'", table_name(table));
  uint64_t hash = database_number(database, sql);
  free(sql);
  return hash;
}

void checksums_verify(struct database *database) {
  if (!database_has(database, TABLE_CHECKSUMS)) {
    if (database_number(database, "SELECT value FROM setup WHERE name = 'revision'") >=
        FIRST_CHECKED_REVISION)
      database_refuse(database, "it has no checksums");
    // So that resuming gives it them.
    for (enum table table = 0; table < TABLE_COUNT; table++)
      database->checksums[table].has_changed = has_checksum(table);
    return;
  }
  for (enum table table = 0; table < TABLE_COUNT; table++) {
    if (!has_checksum(table))
      continue;
    uint64_t hash = database_has(database, table) ? hash_new_rows(database, table) : 0;
    if (hash == stored_hash(database, table))
      continue;
    char *why = xformat("the table '%s' does not match its checksum", table_name(table));
    database_refuse(database, why);
    free(why);
  }
}
