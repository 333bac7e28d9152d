// Writes a run folder. A test's file is in place before its row is committed, and summary.json
// comes last, so whatever a reader is told of exists.
#include "store/writer.h"

#include "base/system/clock.h"
#include "base/system/file.h"
#include "base/text.h"
#include "base/wire.h"
#include "store/files/ktest.h"
#include "store/sources/dependencies.h"
#include "store/sources/source.h"
#include "store/writing.h"

#include <string.h>
#include <unistd.h>

// So that a short run never waits for the disk. A power cut then gives a folder that is refused.
static const double UNSYNCED_SECONDS = 1;

static void add_setting(struct database *database, const char *name, const char *value) {
  struct row row = row_new(database, TABLE_SETUP);
  row_put_text(&row, name);
  row_put_text(&row, value);
  row_insert(&row);
}

static void add_number(struct database *database, const char *name, uint64_t number) {
  char *text = xformat("%llu", (unsigned long long)number);
  if (number)
    add_setting(database, name, text);
  free(text);
}

static void add_setup(struct database *database, struct run_setup setup) {
  add_setting(database, "directory", setup.directory);
  if (setup.frontend)
    add_setting(database, "frontend", setup.frontend);
  add_number(database, "pointer_bytes", setup.pointer_bytes);
  add_number(database, "program_digest", setup.program_digest);
  add_number(database, "revision", setup.revision);
  add_number(database, "split", setup.split);
  add_number(database, "shard", setup.shard);
  add_number(database, "shards", setup.shards);
  VECTOR_EACH (word, setup.command)
    add_setting(database, "command", *word);
  if (setup.entry)
    add_setting(database, "entry", setup.entry);
  if (setup.baseline)
    add_setting(database, "baseline", setup.baseline);
  if (setup.rewritten)
    add_setting(database, "rewritten", "1");
  if (setup.replaces_reach_error)
    add_setting(database, "replaces_reach_error", "1");
  if (setup.target)
    add_setting(database, "target", setup.target);
  if (setup.no_profile)
    add_setting(database, "no_profile", "1");
  if (setup.flat)
    add_setting(database, "flat", "1");
  VECTOR_EACH (flag, setup.compiler_flags)
    add_setting(database, "compiler_flag", *flag);
  VECTOR_EACH (argument, setup.arguments)
    add_setting(database, "argument", *argument);
  VECTOR_EACH (variable, setup.environment)
    add_setting(database, "environment", *variable);
  VECTOR_EACH (option, setup.driver_options)
    add_setting(database, "driver_option", *option);
  VECTOR_EACH (folder, setup.host_folders)
    add_setting(database, "host_folder", *folder);
  VECTOR_EACH (library, setup.native_libraries) {
    char *hash = xformat("%016llx", (unsigned long long)source_hash(*library));
    add_setting(database, "native_library", *library);
    add_setting(database, "native_library_hash", hash);
    free(hash);
  }
  for (enum finding_kind kind = 0; kind < finding_kind_count(); kind++) {
    if (finding_set_has(setup.suppressed, kind))
      add_setting(database, "suppressed", finding_kind_name(kind));
    if (finding_set_has(setup.unchecked, kind))
      add_setting(database, "unchecked", finding_kind_name(kind));
  }
  dependencies_write(database, &setup.dependencies);
  VECTOR_EACH (input, setup.inputs) {
    struct row row = row_new(database, TABLE_INPUTS);
    row_put_text(&row, *input);
    row_put_number(&row, source_hash(*input));
    row_insert(&row);
  }
}

struct run_writer *run_writer_new(const char *path, const struct run_setup *setup,
                                  struct error *error) {
  struct run_writer *writer = xcalloc(1, sizeof *writer);
  writer->setup = setup;
  writer->findings = json_array();
  writer->lock = -1;
  writer->sync_from = clock_seconds() + UNSYNCED_SECONDS;
  if (folder_claim(path, setup->flat, &writer->folder, error)) {
    writer->lock = folder_lock(writer->folder.path);
    database_create(&writer->database, writer->folder.path);
    add_setup(&writer->database, *setup);
    database_next_batch(&writer->database);
    if (database_check(&writer->database, error)) {
      if (!path)
        folder_link_as_last(&writer->folder);
      return writer;
    }
    database_close(&writer->database);
    folder_release(&writer->folder);
  }
  run_writer_free(writer);
  return NULL;
}

const char *run_writer_path(const struct run_writer *writer) { return writer->folder.path; }

void run_writer_free(struct run_writer *writer) {
  if (writer->database.connection)
    commit_last(writer);
  database_close(&writer->database);
  if (writer->lock >= 0)
    close(writer->lock);
  json_decref(writer->findings);
  VECTOR_FREE(writer->journals);
  VECTOR_FREE(writer->synced_journals);
  VECTOR_FREE(writer->unsynced_tests);
  source_cache_free(&writer->sources);
  VECTOR_FREE(writer->file);
  VECTOR_FREE(writer->layouts);
  VECTOR_FREE(writer->failed_allocations);
  free(writer->folder.path);
  free(writer);
}

static bool write_ktest(struct run_writer *writer, const struct test_record *test,
                        struct error *error) {
  ktest_encode(&writer->file, writer->setup->arguments, test->inputs, test->input_count);
  char *name = test_file_name(writer->setup->flat, writer->test_count + 1),
       *path = file_join(writer->folder.path, name);
  bool written = file_write(path, writer->file.at, writer->file.count, error);
  free(name);
  free(path);
  return written;
}

// One line for each input of the .ktest file.
static const char *join_layouts(byte_vector *text, const struct test_record *test) {
  text->count = 0;
  for (size_t i = 0; i < test->input_count; i++) {
    if (!test->inputs[i].bytes.count)
      continue;
    text_append(text, test->inputs[i].layout, strlen(test->inputs[i].layout));
    text_append(text, "\n", 1);
  }
  return text->count ? (const char *)text->at : "";
}

static const char *join_failed_allocations(byte_vector *text, const struct test_record *test) {
  text->count = 0;
  for (size_t i = 0; i < test->failed_allocation_count; i++)
    text_append_format(text, "%s%u", i ? "," : "", test->failed_allocations[i]);
  return text->count ? (const char *)text->at : "";
}

bool run_writer_add_test(struct run_writer *writer, const struct test_record *test,
                         struct error *error) {
  if (!write_ktest(writer, test, error))
    return false;
  struct row row = row_new(&writer->database, TABLE_TESTS);
  row_put_number(&row, ++writer->test_count);
  row_put_text(&row, test_outcome_name(test->outcome));
  row_put_number(&row, (uint8_t)test->exit_status);
  row_put_number(&row, test->finding);
  row_put_text(&row, test->unpredictable);
  row_put_text(&row, join_failed_allocations(&writer->failed_allocations, test));
  row_put_text(&row, join_layouts(&writer->layouts, test));
  row_put_bytes(&row, test->standard_output);
  row_put_bytes(&row, test->standard_error);
  row_insert(&row);
  row = row_new(&writer->database, TABLE_TEST_FILES);
  row_put_number(&row, writer->test_count);
  row_put_number(&row, contents_hash(&writer->file));
  row_insert(&row);
  if (test->finding)
    VECTOR_PUSH(writer->unsynced_tests, writer->test_count);
  return database_check(&writer->database, error);
}

void run_writer_describe_test(struct run_writer *writer, const struct driven_record *driven) {
  struct row row = row_new(&writer->database, TABLE_DRIVEN);
  row_put_number(&row, writer->test_count);
  row_put_text(&row, driven->inputs);
  row_put_text(&row, driven->result);
  row_put_bytes(&row, driven->facts);
  row_insert(&row);
}

static void add_stack_and_notes(struct database *database, const struct finding_record *finding,
                                size_t number) {
  for (size_t i = 0; i < finding->stack_count; i++) {
    struct row row = row_new(database, TABLE_FRAMES);
    row_put_number(&row, number);
    row_put_place(&row, &finding->stack[i].place);
    row_put_number(&row, finding->stack[i].in_runtime);
    row_insert(&row);
  }
  for (size_t i = 0; i < finding->note_count; i++) {
    struct row row = row_new(database, TABLE_NOTES);
    row_put_number(&row, number);
    row_put_place(&row, &finding->notes[i].place);
    row_put_text(&row, finding->notes[i].text);
    row_insert(&row);
  }
}

static void add_cause(struct run_writer *writer, size_t number, bool is_folded,
                      const struct finding_record *finding) {
  const struct cause_record *cause = &finding->cause;
  char *source = source_cache_line(&writer->sources, &finding->place);
  struct row row = row_new(&writer->database, TABLE_CAUSES);
  row_put_number(&row, number);
  row_put_number(&row, is_folded);
  row_put_place(&row, &finding->place);
  row_put_text(&row, source);
  row_put_number(&row, cause->key);
  row_put_number(&row, cause->group);
  row_put_number(&row, cause->room);
  row_put_text(&row, cause->fingerprint);
  row_put_text(&row, cause->note.text);
  row_put_place(&row, &cause->note.place);
  row_insert(&row);
  free(source);
}

void run_writer_fold(struct run_writer *writer, uint32_t number,
                     const struct finding_record *folded) {
  json_t *entry = json_array_get(writer->findings, number - 1);
  json_int_t count = json_integer_value(json_object_get(entry, "folded"));
  json_object_set_new(entry, "folded", json_integer(count + 1));
  if (count < MOST_FOLDED_NOTES)
    summary_add_note(entry, &folded->cause.note);
  add_cause(writer, number, true, folded);
}

bool run_writer_add_finding(struct run_writer *writer, const struct finding_record *finding,
                            struct error *error) {
  json_array_append_new(writer->findings, summary_finding(writer->setup, finding));
  size_t number = json_array_size(writer->findings);
  char *source = source_cache_line(&writer->sources, &finding->place);
  struct row row = row_new(&writer->database, TABLE_FINDINGS);
  row_put_number(&row, number);
  row_put_text(&row, finding_kind_name(finding->kind));
  row_put_place(&row, &finding->place);
  row_put_text(&row, finding->message);
  row_put_number(&row, finding->conditional);
  row_put_text(&row, finding->unconfirmable);
  row_put_number(&row, finding->test);
  row_put_text(&row, source);
  row_put_number(&row, false);
  row_insert(&row);
  free(source);
  add_stack_and_notes(&writer->database, finding, number);
  if (finding->cause.key)
    add_cause(writer, number, false, finding);
  return database_check(&writer->database, error);
}

void run_writer_mark_known(struct run_writer *writer) {
  json_t *newest = json_array_get(writer->findings, json_array_size(writer->findings) - 1);
  json_object_set_new(newest, "known", json_true());
  database_execute(&writer->database, "UPDATE findings SET known = 1 "
                                      "WHERE number = (SELECT max(number) FROM findings)");
}

bool run_writer_is_known(const struct run_writer *writer, uint32_t number) {
  return json_object_get(json_array_get(writer->findings, number - 1), "known");
}

void run_writer_keep(struct run_writer *writer, enum kept kept, const byte_vector *bytes,
                     bool replaces) {
  if (kept == KEPT_STANDING && (writer->is_outdated || !writer->has_checkpoint)) {
    writer->is_outdated = false;
    writer->has_checkpoint = true; // the program's digest may not have been known before
    database_execute(&writer->database,
                     "DELETE FROM setup WHERE name IN ('revision', 'program_digest')");
    add_number(&writer->database, "revision", writer->setup->revision);
    add_number(&writer->database, "program_digest", writer->setup->program_digest);
  }
  if (kept == KEPT_JOURNALS) {
    writer->journals.count = 0;
    wire_put_raw(&writer->journals, bytes->at, bytes->count);
  }
  char *sql = xformat("DELETE FROM kept WHERE name = '%s'", kept_name(kept));
  if (replaces)
    database_execute(&writer->database, sql);
  free(sql);
  if (!bytes->count)
    return;
  struct row row = row_new(&writer->database, TABLE_KEPT);
  row_put_text(&row, kept_name(kept));
  row_put_bytes(&row, (struct bytes){bytes->at, bytes->count});
  row_insert(&row);
}

bool run_writer_check(const struct run_writer *writer, struct error *error) {
  return database_check(&writer->database, error);
}

// NOLINTNEXTLINE(readability-non-const-parameter): it has the type of a visitor
static void add_total(void *database, const char *group, const char *name, uint64_t *value) {
  char *key = xformat("%s%s%s", group, *group ? "." : "", name);
  struct row row = row_new(database, TABLE_TOTALS);
  row_put_text(&row, key);
  row_put_number(&row, *value);
  row_insert(&row);
  free(key);
}

static void add_totals(struct database *database, struct run_totals totals) {
  struct row row = row_new(database, TABLE_TOTALS);
  row_put_text(&row, "seconds");
  row_put_real(&row, totals.seconds);
  row_insert(&row);
  run_totals_visit(&totals, database, add_total);
}

static void add_loss(struct database *database, const struct loss_record *loss) {
  struct row row = row_new(database, TABLE_LOSSES);
  row_put_text(&row, loss_reason_name(loss->reason));
  row_put_text(&row, loss->detail);
  row_put_place(&row, &loss->place);
  row_put_number(&row, loss->count);
  row_insert(&row);
}

bool run_writer_finish(struct run_writer *writer, const struct run_result *result,
                       struct error *error) {
  struct database *database = &writer->database;
  for (size_t i = 0; i < result->loss_count; i++)
    add_loss(database, &result->losses[i]);
  for (size_t i = 0; i < result->assumption_count; i++) {
    struct row row = row_new(database, TABLE_ASSUMPTIONS);
    row_put_text(&row, result->assumptions[i]);
    row_insert(&row);
  }
  write_coverage(database, result);
  add_totals(database, result->totals);
  commit_last(writer);
  return database_check(database, error) &&
         summary_write(writer->folder.path, writer->setup, result, writer->findings, error);
}
