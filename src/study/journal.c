// Reads and extends journal.jsonl.
#include "study/journal.h"

#include "base/system/file.h"
#include "store/files/summary.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

enum { JOURNAL_FORMAT = 1 };

uint64_t journal_hash_text(uint64_t hash, const char *text) {
  return XXH64(text, strlen(text), hash) | 1;
}

uint64_t journal_hash_file(uint64_t hash, const char *path) {
  byte_vector contents = {0};
  struct error ignored; // whoever uses the file reports it
  if (file_read(path, &contents, &ignored) && contents.at)
    hash = XXH64(contents.at, contents.count, hash);
  VECTOR_FREE(contents);
  return hash | 1;
}

static uint64_t read_hash(const json_t *line, const char *key) {
  const char *text = json_string_value(json_object_get(line, key));
  return text ? strtoull(text, NULL, 16) : 0;
}

static void remember(struct journal *journal, const json_t *line) {
  const json_t *figures = json_object_get(line, "figures");
  uint64_t key = read_hash(line, "cell");
  if (!key || !figures)
    return;
  struct journal_entry entry = {.measurement.state = MEASUREMENT_DONE,
                                .measurement.complete =
                                    json_is_true(json_object_get(line, "complete")),
                                .engine = read_hash(line, "engine")};
  for (enum figure figure = 0; figure < FIGURE_COUNT; figure++) {
    const json_t *value = json_object_get(figures, figure_descriptions[figure].name);
    entry.measurement.figures[figure] = json_is_number(value) ? json_number_value(value) : NAN;
  }
  map_put(&journal->by_key, key, journal->entries.count);
  VECTOR_PUSH(journal->entries, entry);
}

// A line that does not parse was cut short when a study was killed. Its cell is run again.
static bool load(struct journal *journal, struct error *error) {
  byte_vector contents = {0};
  bool loaded = file_read(journal->path, &contents, error);
  for (size_t start = 0, length = 0; loaded && start < contents.count; start += length + 1) {
    const char *text = (const char *)contents.at + start;
    length = strcspn(text, "\n");
    json_t *line = json_loadb(text, length, 0, NULL);
    if (json_integer_value(json_object_get(line, "format")) > JOURNAL_FORMAT)
      loaded = fail(error, "%s is from a newer Tine", journal->path);
    remember(journal, line);
    json_decref(line);
  }
  if (loaded && contents.count && VECTOR_LAST(contents) != '\n')
    fputc('\n', journal->file);
  VECTOR_FREE(contents);
  return loaded;
}

bool journal_open(struct journal *journal, const char *folder, struct error *error) {
  *journal = (struct journal){.path = file_join(folder, "journal.jsonl")};
  if (!file_make_folder(folder, error))
    return false;
  if (!file_exists(journal->path) && !file_is_empty_folder(folder) && !errno)
    return fail(error, "%s holds something other than a study; name another with --out", folder);
  journal->file = fopen(journal->path, "ae");
  if (!journal->file)
    return fail(error, "cannot write %s: %s", journal->path, strerror(errno));
  if (flock(fileno(journal->file), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
    return fail(error, "another study is running in %s", folder);
  return load(journal, error);
}

void journal_close(struct journal *journal) {
  if (journal->file)
    fclose(journal->file);
  free(journal->path);
  VECTOR_FREE(journal->entries);
  map_free(&journal->by_key);
}

const struct journal_entry *journal_find(const struct journal *journal, uint64_t key) {
  const uint64_t *index = map_find(&journal->by_key, key);
  return index ? &journal->entries.at[*index] : NULL;
}

static void set_result(json_t *line, const struct measurement *measurement) {
  if (measurement->state != MEASUREMENT_DONE) {
    json_object_set_new(line, "problem", summary_string(measurement->problem));
    return;
  }
  json_t *figures = json_object();
  for (enum figure figure = 0; figure < FIGURE_COUNT; figure++)
    if (!isnan(measurement->figures[figure]))
      json_object_set_new(figures, figure_descriptions[figure].name,
                          json_real(measurement->figures[figure]));
  json_object_set_new(line, "complete", json_boolean(measurement->complete));
  json_object_set_new(line, "figures", figures);
}

bool journal_append(struct journal *journal, uint64_t key, const struct journal_entry *entry,
                    const char *command, struct error *error) {
  json_t *line = json_object();
  json_object_set_new(line, "format", json_integer(JOURNAL_FORMAT));
  json_object_set_new(line, "cell", json_sprintf("%016" PRIx64, key));
  json_object_set_new(line, "engine", json_sprintf("%016" PRIx64, entry->engine));
  json_object_set_new(line, "command", summary_string(command));
  set_result(line, &entry->measurement);
  bool written = json_dumpf(line, journal->file, JSON_REAL_PRECISION(15)) == 0 &&
                 fputc('\n', journal->file) != EOF && fflush(journal->file) == 0 &&
                 fsync(fileno(journal->file)) == 0; // so closing has nothing left to fail at
  json_decref(line);
  return written || fail(error, "cannot write %s: %s", journal->path, strerror(errno));
}
