// run.db: its tables and version, and a thin layer over SQLite that the writer and reader share.
//
// The first failure is kept, and makes later calls do nothing, so callers check once at the end.
#pragma once
#include "base/error.h"
#include "store/checksums.h"
#include "store/records.h"

#include <sqlite3.h>

// X(NAME, name, columns). The order of rows is that of their rowids.
#define PLACE_COLUMNS "file TEXT, directory TEXT, function TEXT, line INT, column INT"
#define REACH_COLUMNS "covered INT, test INT, seconds REAL"
#define COST_COLUMN(NAME, name, meaning) ", " #name " INT"
#define TABLES(X)                                                                                  \
  X(SETUP, "setup", "name TEXT, value TEXT")                                                       \
  X(INPUTS, "inputs", "path TEXT, hash INT")                                                       \
  X(TESTS, "tests",                                                                                \
    "number INTEGER PRIMARY KEY, outcome TEXT, exit_status INT, finding INT, unpredictable TEXT, " \
    "failed_allocations TEXT, layouts TEXT, stdout BLOB, stderr BLOB")                             \
  X(DRIVEN, "driven", "test INTEGER PRIMARY KEY, inputs TEXT, result TEXT, facts BLOB")            \
  X(FINDINGS, "findings",                                                                          \
    "number INTEGER PRIMARY KEY, kind TEXT, " PLACE_COLUMNS ", message TEXT, conditional INT, "    \
    "unconfirmable TEXT, test INT, source TEXT, known INT")                                        \
  X(FRAMES, "frames", "finding INT, " PLACE_COLUMNS ", in_runtime INT")                            \
  X(NOTES, "notes", "finding INT, " PLACE_COLUMNS ", text TEXT")                                   \
  X(CAUSES, "causes",                                                                              \
    "finding INT, folded INT, " PLACE_COLUMNS ", source TEXT, digest INT, group_digest INT, "      \
    "room INT, fingerprint TEXT, note TEXT, note_file TEXT, note_directory TEXT, "                 \
    "note_function TEXT, note_line INT, note_column INT")                                          \
  X(LOSSES, "losses", "reason TEXT, detail TEXT, " PLACE_COLUMNS ", count INT")                    \
  X(ASSUMPTIONS, "assumptions", "text TEXT")                                                       \
  X(LINES, "lines", "file TEXT, directory TEXT, line INT, " REACH_COLUMNS ", function TEXT")       \
  X(BRANCHES, "branches",                                                                          \
    "line INT, column INT, ordinal INT, side INT, target_line INT, " REACH_COLUMNS)                \
  X(SOURCES, "sources", "file TEXT, directory TEXT, hash INT")                                     \
  X(PLACES, "places", PLACE_COLUMNS ", in_runtime INT")                                            \
  X(CALLS, "calls", "caller INT, place INT")                                                       \
  X(COSTS, "costs",                                                                                \
    "number INTEGER PRIMARY KEY, call INT, place INT, activity TEXT" COSTS(COST_COLUMN))           \
  X(TREE, "tree",                                                                                  \
    "parent INT, place INT, paths INT, waiting INT, tests INT, findings INT, test INT")            \
  X(PROGRESS, "progress",                                                                          \
    "seconds REAL, paths INT, waiting_states INT, lines_covered INT, findings INT, "               \
    "memory_bytes INT")                                                                            \
  X(TOTALS, "totals", "name TEXT, value")                                                          \
  X(KEPT, "kept", "name TEXT, bytes BLOB")                                                         \
  X(TEST_FILES, "test_files", "test INTEGER PRIMARY KEY, hash INT")                                \
  X(CHECKSUMS, "checksums", "name TEXT PRIMARY KEY, hash INT")

enum table {
#define X(NAME, name, columns) TABLE_##NAME,
  TABLES(X)
#undef X
      TABLE_COUNT
};

const char *table_name(enum table table);

struct database {
  sqlite3 *connection;
  char *path;
  sqlite3_stmt *inserts[TABLE_COUNT];
  struct table_checksum checksums[TABLE_COUNT];
  VECTOR(sqlite3 *) replaced; // earlier files, which readers may still have open
  double blocked_since;       // when a reader first held up this commit, or 0
  bool is_writing;
  bool wants_sync, is_synced; // set the first to make each commit wait for the disk
  bool failed;
  struct error cause;
};

// Each opens the run.db of `folder`; the first leaves a transaction open. Close it in any case.
void database_create(struct database *database, const char *folder);
void database_open(struct database *database, const char *folder);
// Opens a transaction on a database that was opened, after checking all of its structure.
void database_start_writing(struct database *database);
void database_close(struct database *database);
// False, with the cause, if anything has failed so far.
bool database_check(const struct database *database, struct error *error);
// Fails it as damaged.
void database_refuse(struct database *database, const char *why);

// A folder may have been written before a table was added.
bool database_has(struct database *database, enum table table);
void database_add_tables(struct database *database);

void database_execute(struct database *database, const char *sql);
// The first column of the query's last row, or 0.
uint64_t database_number(struct database *database, const char *sql);
// Commits and opens the next transaction. A reader may put the commit off until a later call.
void database_next_batch(struct database *database);
// Commits, whatever readers do.
void database_commit(struct database *database);
// False if the test's file is not the one that the run wrote.
bool database_check_test(struct database *database, uint32_t number, const char *path,
                         struct error *error);

// One row being written or read, a column at a time from the left.
struct row {
  struct database *database;
  sqlite3_stmt *statement;
  int column;
};

// What is put must last until row_insert. A row replaces one that has the same key.
struct row row_new(struct database *database, enum table table);
void row_put_number(struct row *row, uint64_t number);
void row_put_real(struct row *row, double number);
void row_put_text(struct row *row, const char *text); // may be NULL
void row_put_bytes(struct row *row, struct bytes bytes);
void row_put_place(struct row *row, const struct place *place);
void row_insert(struct row *row);

// A query, with `key` for its parameter if it has one. Call row_next until it returns false.
struct row row_select(struct database *database, const char *sql, uint64_t key);
bool row_next(struct row *row);
uint64_t row_number(struct row *row);
double row_real(struct row *row);
// These last until the next row. A NULL in the table is returned as NULL.
const char *row_text(struct row *row);
struct bytes row_bytes(struct row *row);

// How an outcome is written in the table of tests.
const char *test_outcome_name(enum test_outcome outcome);
