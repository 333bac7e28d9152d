#include "compat/klee/statistics.h"

#include "base/system/file.h"
#include "base/text.h"

#include <inttypes.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

static const double MICROSECONDS = 1e6;

static uint64_t user_microseconds(void) {
  struct rusage usage = {0};
  getrusage(RUSAGE_SELF, &usage);
  return (uint64_t)usage.ru_utime.tv_sec * (uint64_t)MICROSECONDS +
         (uint64_t)usage.ru_utime.tv_usec;
}

static void append_row(byte_vector *sql, const struct run_totals *totals, bool is_first) {
  const struct counters *counters = &totals->counters;
  const struct {
    const char *name;
    uint64_t value;
    bool left_out;
  } columns[] = {
      {"Instructions", counters->instructions, false},
      {"WallTime", max_u64((uint64_t)(totals->seconds * MICROSECONDS), 1), false},
      {"UserTime", user_microseconds(), false},
      {"MallocUsage", totals->memory_bytes, false},
      {"NumStates", totals->waiting_states, false},
      {"States", counters->forks + 1, false},
      {"Queries", counters->queries, false},
      {"SolverQueries", counters->backend_queries, false},
      {"QueryCacheHits",
       counters->stages[STAGE_QUERY_CACHE].answers + counters->stages[STAGE_CORE_CACHE].answers,
       false},
      {"QueryCexCacheHits", counters->stages[STAGE_MODEL_CACHE].answers, false},
      {"TerminationExit", counters->exits, false},
      // klee-stats divides by their sum.
      {"CoveredInstructions", totals->lines_covered, !totals->lines},
      {"UncoveredInstructions", totals->lines - totals->lines_covered, !totals->lines},
  };
  text_append_format(sql, "CREATE TABLE IF NOT EXISTS stats (");
  for (size_t i = 0; i < COUNT_OF(columns); i++)
    if (!columns[i].left_out)
      text_append_format(sql, "%s%s INTEGER", i ? ", " : "", columns[i].name);
  // A run that was killed may have rows from after its last checkpoint.
  text_append_format(sql, "); DELETE FROM stats WHERE %d AND Instructions > %" PRIu64, is_first,
                     counters->instructions);
  text_append_format(sql, "; INSERT INTO stats VALUES (");
  for (size_t i = 0; i < COUNT_OF(columns); i++)
    if (!columns[i].left_out)
      text_append_format(sql, "%s%" PRIu64, i ? ", " : "", columns[i].value);
  text_append_format(sql, ")");
}

bool klee_statistics_add_row(struct klee_statistics *statistics, const char *folder,
                             const struct run_totals *totals, struct error *error) {
  char *path = file_join(folder, "run.stats");
  byte_vector sql = {0};
  bool is_first = !statistics->connection;
  if (is_first) {
    sqlite3_open(path, &statistics->connection);
    // With a write-ahead log, klee-stats can read while the run goes on.
    text_append_format(&sql, "PRAGMA synchronous = OFF; PRAGMA journal_mode = WAL; ");
  }
  append_row(&sql, totals, is_first);
  statistics->row_seconds = totals->seconds;
  bool added =
      sqlite3_exec(statistics->connection, (const char *)sql.at, NULL, NULL, NULL) == SQLITE_OK ||
      fail(error, "cannot write %s: %s", path, sqlite3_errmsg(statistics->connection));
  VECTOR_FREE(sql);
  free(path);
  return added;
}

void klee_statistics_close(struct klee_statistics *statistics) {
  sqlite3_close(statistics->connection);
  statistics->connection = NULL;
}

static void append_name(byte_vector *text, const char *key, const char *name) {
  char *escaped = text_escape(name, strlen(name));
  text_append_format(text, "%s%s\n", key, escaped);
  free(escaped);
}

char *klee_line_statistics(const char *program, const struct run_result *result) {
  byte_vector text = {0};
  text_append_format(&text, "version: 1\ncreator: tine\npid: %d\n", getpid());
  append_name(&text, "cmd: ", program);
  text_append_format(&text, "\npositions: instr line\nevent: Icov : CoveredInstructions\n"
                            "event: Iuncov : UncoveredInstructions\nevents: Icov Iuncov\n");
  for (size_t i = 0; i < result->line_count; i++) {
    const struct line_record *line = &result->lines[i];
    if (!i || line->file != line[-1].file || line->function != line[-1].function) {
      char *path = file_join(line->directory, line->file);
      append_name(&text, "fl=", path);
      append_name(&text, "fn=", line->function);
      free(path);
    }
    text_append_format(&text, "%zu %u %d %d\n", i + 1, line->line, line->reach.covered,
                       !line->reach.covered);
  }
  return text_take(&text);
}
