// Takes a run folder back to its last checkpoint, to go on from there.
#include "base/system/file.h"
#include "store/reader.h"
#include "store/sources/dependencies.h"
#include "store/writing.h"

#include <stdio.h>

static void remove_from(const char *folder, const char *name, const char *suffix) {
  char *path = xformat("%s/%s%s", folder, name, suffix);
  (void)remove(path);
  free(path);
}

// A killed run may have written files that its database does not know yet.
static void remove_later_tests(const char *folder, uint32_t last, uint32_t known) {
  for (bool exists = true; exists || last < known;) {
    char *name = test_file_name(false, ++last), *path = file_join(folder, name);
    char *suite = xformat("test-suite/test%06u.xml", last);
    exists = file_exists(path);
    remove_from(folder, name, "");
    remove_from(folder, name, ".part");
    remove_from(folder, suite, "");
    free(suite);
    free(path);
    free(name);
  }
}

static void remove_later_rows(struct database *database, uint32_t tests, uint32_t findings) {
  char *sql =
      xformat("DELETE FROM tests WHERE number > %u; DELETE FROM driven WHERE test > %u;"
              "DELETE FROM test_files WHERE test > %u;"
              "DELETE FROM findings WHERE number > %u; DELETE FROM frames WHERE finding > %u;"
              "DELETE FROM notes WHERE finding > %u; DELETE FROM causes WHERE finding > %u;"
              "DELETE FROM losses; DELETE FROM assumptions;"
              "DELETE FROM lines; DELETE FROM branches; DELETE FROM sources; DELETE FROM places;"
              "DELETE FROM calls; DELETE FROM costs; DELETE FROM tree; DELETE FROM totals",
              tests, tests, tests, findings, findings, findings, findings);
  database_execute(database, sql);
  database_commit(database);
  database_execute(database, "BEGIN");
  free(sql);
}

struct run_writer *run_writer_reopen(const struct stored_run *run, const struct run_setup *setup,
                                     uint32_t tests, uint32_t findings, struct error *error) {
  struct run_writer *writer = xcalloc(1, sizeof *writer);
  *writer = (struct run_writer){.folder.path = xstrdup(run->path),
                                .setup = setup,
                                .lock = -1,
                                .findings = json_array(),
                                .is_outdated = stored_run_is_outdated(run),
                                .test_count = tests};
  database_open(&writer->database, run->path);
  writer->database.wants_sync = true; // earlier work is at stake from the start
  database_start_writing(&writer->database);
  if (!writer->database.failed)
    remove_from(run->path, "summary.json", "");
  remove_later_rows(&writer->database, tests, findings);
  if (!database_check(&writer->database, error)) {
    run_writer_free(writer);
    return NULL;
  }
  if (writer->is_outdated) {
    char *journals = file_join(run->path, "frontier");
    file_remove_tree(journals);
    free(journals);
    run_writer_keep(writer, KEPT_FINISHED, &(byte_vector){0}, true);
    run_writer_keep(writer, KEPT_PROFILE, &(byte_vector){0}, true);
  }
  dependencies_write_resumed(&writer->database, run, setup);
  remove_later_tests(run->path, tests, run->test_count);
  for (uint32_t i = 0; i < findings; i++) {
    json_t *entry = summary_finding(setup, &run->findings.at[i].record);
    if (run->findings.at[i].known)
      json_object_set_new(entry, "known", json_true());
    if (run->findings.at[i].folded)
      json_object_set_new(entry, "folded", json_integer(run->findings.at[i].folded));
    json_array_append_new(writer->findings, entry);
  }
  return writer;
}
