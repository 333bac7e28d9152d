// Runs statements that use much of SQLite, and then the input as SQL, for a bounded time.
#include <sqlite3.h>
#include <stddef.h>
#include <stdint.h>

static const char statements[] =
    "CREATE TABLE t(a INTEGER PRIMARY KEY, b TEXT UNIQUE COLLATE NOCASE, c REAL CHECK (c > -1));"
    "CREATE TABLE u(k, v, PRIMARY KEY (k, v)) WITHOUT ROWID; CREATE INDEX i ON t(c, length(b));"
    "CREATE TRIGGER r AFTER INSERT ON t BEGIN INSERT INTO u VALUES (new.a % 5, new.b); END;"
    "CREATE VIEW w AS SELECT k, count(*) n, group_concat(v) g FROM u GROUP BY k HAVING n > 1;"
    "WITH RECURSIVE n(x) AS (SELECT 1 UNION ALL SELECT x + 1 FROM n WHERE x < 60)"
    "  INSERT INTO t SELECT x, printf('%03d-%.*c', x, x * 3, 'y'), x / 7.0 FROM n;"
    "BEGIN; UPDATE t SET c = c * 2 WHERE b LIKE '01%'; SAVEPOINT s; DELETE FROM t WHERE a % 3 = 0;"
    "ROLLBACK TO s; INSERT INTO t VALUES (1, 'z', 0) ON CONFLICT DO UPDATE SET c = 9; COMMIT;"
    "SELECT a, sum(c) OVER (ORDER BY a ROWS 2 PRECEDING), n FROM t LEFT JOIN w ON k = a"
    "  WHERE a IN (SELECT k FROM u) OR b GLOB '*5-*' ORDER BY 2 DESC LIMIT 9;"
    "SELECT json_extract('{\"a\":[1,2.5]}', '$.a[1]'), date('2020-02-29', '+1 year'),"
    "  hex(zeroblob(3)), round(1e10 / 3, 2), CAST('12x' AS INTEGER) << 60, replace('aba', 'a', '')"
    "  UNION SELECT 1, 2, 3, 4, 5, 6;"
    "ALTER TABLE t RENAME COLUMN c TO d; ANALYZE; PRAGMA integrity_check; DROP INDEX i; VACUUM;";

static int is_out_of_time(void *turns) { return ++*(int *)turns > 10; }

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  sqlite3 *database;
  sqlite3_stmt *statement = NULL;
  int turns = 0;
  if (sqlite3_open(":memory:", &database) || sqlite3_exec(database, statements, NULL, NULL, NULL))
    __builtin_trap();
  sqlite3_progress_handler(database, 100, is_out_of_time, &turns);
  sqlite3_prepare_v2(database, (const char *)data, (int)size, &statement, NULL);
  while (statement && sqlite3_step(statement) == SQLITE_ROW) {
  }
  sqlite3_finalize(statement);
  sqlite3_close(database);
  return 0;
}
