// All of SQLite can be reached from here, and about 1% of it runs.
#include "sqlite3.h"

#include <klee/klee.h>

int main(int argc, char **argv) {
  klee_warning("main has started");
  if (argc > 1) {
    sqlite3 *database;
    sqlite3_open(":memory:", &database);
    sqlite3_exec(database, argv[1], 0, 0, 0);
    sqlite3_close(database);
  }
  char text[64];
  sqlite3_initialize();
  sqlite3_snprintf(sizeof text, text, "select %d, %Q, %.2f;", 3, "it's", 2.5);
  return !sqlite3_complete(text) || sqlite3_strglob("sel*[0-9];", text) ||
         sqlite3_strlike("SELECT _,%", text, 0);
}
