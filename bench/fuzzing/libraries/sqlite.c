// SQLite's own harness, which runs the input as SQL.
// package: sqlite3
// prepare: ./configure --disable-tcl && make sqlite3.c
// build: -I. -DSQLITE_THREADSAFE=0 -DSQLITE_OMIT_LOAD_EXTENSION test/ossfuzz.c sqlite3.c
typedef int the_harness_is_in_the_package;
