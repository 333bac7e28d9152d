// SQLite fills, indexes, joins and sorts a table in memory.
// package: sqlite3
// prepare: ./configure --disable-tcl && make sqlite3.c
// build: -I. -DSQLITE_THREADSAFE=0 -DSQLITE_OMIT_LOAD_EXTENSION sqlite3.c
#include <sqlite3.h>

static const char script[] =
    "CREATE TABLE t(id INTEGER PRIMARY KEY, bucket, name);"
    "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 60000)"
    "  INSERT INTO t SELECT i, i * 7919 % 1009, 'name ' || (i * 31 % 5003) FROM n;"
    "CREATE INDEX by_name ON t(name);"
    "SELECT bucket, count(*), max(name) FROM t GROUP BY bucket ORDER BY 3;"
    "SELECT count(*) FROM t a JOIN t b ON a.name = b.name WHERE a.bucket < 200;"
    "UPDATE t SET name = upper(name) WHERE id % 3 = 0;";

static int count_row(void *rows, int count, char **values, char **names) { return !++*(int *)rows; }

int main(void) {
  sqlite3 *database;
  int rows = 0;
  if (sqlite3_open(":memory:", &database) || sqlite3_exec(database, script, count_row, &rows, 0) ||
      rows != 1010 || sqlite3_close(database))
    __builtin_trap();
}
