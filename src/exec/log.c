#include "exec/log.h"

static uint32_t term_count(const struct log_entry *entry) {
  return entry->kind == LOGGED_OUTPUT ? entry->count : 0;
}

static size_t entry_size(const struct log_entry *entry) {
  return sizeof *entry + term_count(entry) * sizeof(term_t);
}

struct log_entry *log_push(struct pool *pool, struct log_entry **log, struct log_entry entry) {
  struct log_entry *added = pool_take(pool, entry_size(&entry));
  *added = entry;
  added->references = 1;
  added->earlier = *log;
  return *log = added;
}

void log_release(struct pool *pool, struct log_entry *log) {
  for (struct log_entry *earlier; log && !--log->references; log = earlier) {
    earlier = log->earlier;
    pool_give(pool, log, entry_size(log));
  }
}

void log_mark(struct terms *terms, struct map *seen, const struct log_entry *log) {
  for (; log && first_visit(seen, log, log->references); log = log->earlier) {
    term_mark(terms, log->term);
    for (uint32_t i = 0; i < term_count(log); i++)
      term_mark(terms, log->bytes[i]);
  }
}
