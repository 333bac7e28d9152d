// A path's log: what it has done that its test must tell of. The list is newest first, and forks
// share it.
#pragma once
#include "exec/memory/tree.h"
#include "term/term.h"

enum log_kind {
  LOGGED_INPUT,
  LOGGED_OUTPUT,
  LOGGED_RESTART, // the output so far is no part of the test
  LOGGED_PREFERENCE,
  LOGGED_EXAMPLE,       // a value was replaced by one example, which is true under `term`
  LOGGED_UNPREDICTABLE, // a native run may differ, for the reason in `text`, if `term` holds
  LOGGED_STRAY_POINTER, // the check at instruction `number` fails if `term` holds
  LOGGED_BY_FEATURE,    // plus the feature's row
};

// The stream of an output that is part of the test's script; see struct test_record.
enum { SCRIPT_STREAM = 0 };

struct log_entry {
  uint32_t references;
  uint32_t kind;
  struct log_entry *earlier;
  const char *text, *layout; // an input's name and type
  uint32_t number;           // an input's first byte, or an output's stream
  uint32_t count;            // an input's or an output's bytes
  term_t term;               // an input's size if that is symbolic, or a condition
  term_t bytes[];            // of an output
};

// An output's bytes are left for the caller to fill in.
struct log_entry *log_push(struct pool *pool, struct log_entry **log, struct log_entry entry);
static inline struct log_entry *log_share(struct log_entry *log) {
  tree_retain(log);
  return log;
}
void log_release(struct pool *pool, struct log_entry *log);
void log_mark(struct terms *terms, struct map *seen, const struct log_entry *log);
