// Reads a run folder. No query stays open between calls, so a live run is never held up.
#include "store/reader.h"

#include "base/system/file.h"
#include "base/text.h"
#include "store/retired_options.h"
#include "store/sources/dependencies.h"
#include "store/storage.h"

#include <string.h>

const char *read_optional(struct row *row, struct names *names) {
  const char *text = row_text(row);
  return text ? names_intern(names, text) : NULL;
}

const char *read_text(struct row *row, struct names *names) {
  const char *text = read_optional(row, names);
  return text ? text : "";
}

const char *read_path(struct row *row, struct run_storage *storage) {
  return relocated(storage, read_text(row, &storage->names));
}

struct place read_place(struct row *row, struct run_storage *storage) {
  struct place place = {.file = read_path(row, storage)};
  place.directory = read_path(row, storage);
  place.function = read_text(row, &storage->names);
  place.line = (uint32_t)row_number(row);
  place.column = (uint32_t)row_number(row);
  return place;
}

static void refuse_name(struct database *database, const char *what, const char *name) {
  database->failed = true;
  fail(&database->cause, "%s has the unknown %s '%s'; use a newer Tine", database->path, what,
       name);
}

static void read_dependency(struct run_storage *storage, const char *text,
                            struct run_setup *setup) {
  struct dependency file;
  if (!dependency_parse(text, &file)) {
    refuse_name(&storage->database, "dependency", text);
    return;
  }
  file.path = names_intern(&storage->names, file.path);
  VECTOR_PUSH(setup->dependencies, file);
}

static void read_list_row(struct run_storage *storage, const char *name, const char *value,
                          struct run_setup *setup) {
  if (strcmp(name, "dependency") == 0)
    read_dependency(storage, value, setup);
  else if (strcmp(name, "command") == 0)
    VECTOR_PUSH(setup->command, value);
  else if (strcmp(name, "compiler_flag") == 0)
    VECTOR_PUSH(setup->compiler_flags, value);
  else if (strcmp(name, "argument") == 0)
    VECTOR_PUSH(setup->arguments, value);
  else if (strcmp(name, "environment") == 0)
    VECTOR_PUSH(setup->environment, value);
  else if (strcmp(name, "driver_option") == 0)
    VECTOR_PUSH(setup->driver_options, value);
  else if (strcmp(name, "host_folder") == 0)
    VECTOR_PUSH(setup->host_folders, value);
  else if (strcmp(name, "native_library") == 0)
    VECTOR_PUSH(setup->native_libraries, value);
  else if (strcmp(name, "native_library_hash") == 0)
    VECTOR_PUSH(storage->library_hashes, strtoull(value, NULL, 16));
  else if (strcmp(name, "moved_from") == 0 && *value)
    VECTOR_PUSH(storage->earlier_moves, (struct folder_move){value, value});
  else if (strcmp(name, "moved_to") == 0 && *value && storage->earlier_moves.count)
    VECTOR_LAST(storage->earlier_moves).to = value;
}

static void read_setup(struct run_storage *storage, struct run_setup *setup) {
  setup->directory = "";
  struct row row = row_select(&storage->database, "SELECT * FROM setup ORDER BY rowid", 0);
  while (row_next(&row)) {
    const char *name = read_text(&row, &storage->names), *value = read_text(&row, &storage->names);
    enum finding_kind kind = 0;
    if (strcmp(name, "directory") == 0)
      setup->directory = value;
    else if (strcmp(name, "frontend") == 0)
      setup->frontend = value;
    else if (strcmp(name, "pointer_bytes") == 0)
      setup->pointer_bytes = (unsigned)strtoul(value, NULL, 10);
    else if (strcmp(name, "program_digest") == 0)
      setup->program_digest = strtoull(value, NULL, 10);
    else if (strcmp(name, "revision") == 0)
      setup->revision = (uint32_t)strtoul(value, NULL, 10);
    else if (strcmp(name, "split") == 0)
      setup->split = strtoull(value, NULL, 10);
    else if (strcmp(name, "shard") == 0)
      setup->shard = (uint32_t)strtoul(value, NULL, 10);
    else if (strcmp(name, "shards") == 0)
      setup->shards = (uint32_t)strtoul(value, NULL, 10);
    else if (strcmp(name, "entry") == 0)
      setup->entry = value;
    else if (strcmp(name, "baseline") == 0)
      setup->baseline = value;
    else if (strcmp(name, "rewritten") == 0)
      setup->rewritten = true;
    else if (strcmp(name, "replaces_reach_error") == 0)
      setup->replaces_reach_error = true;
    else if (strcmp(name, "target") == 0)
      setup->target = value;
    else if (strcmp(name, "no_profile") == 0)
      setup->no_profile = true;
    else if (strcmp(name, "flat") == 0)
      setup->flat = true;
    else if (strcmp(name, "unchecked") == 0 && finding_kind_named(setup->frontend, value, &kind))
      finding_set_add(&setup->unchecked, kind);
    else if (strcmp(name, "suppressed") == 0 && finding_kind_named(setup->frontend, value, &kind))
      finding_set_add(&setup->suppressed, kind);
    else
      read_list_row(storage, name, value, setup);
  }
  retired_options_drop(&setup->command);
  if (!setup->frontend) // the first release had two, and did not record which
    setup->frontend = setup->pointer_bytes == 2 ? "lc3" : "llvm";
  row = row_select(&storage->database, "SELECT * FROM inputs ORDER BY rowid", 0);
  while (row_next(&row)) {
    VECTOR_PUSH(setup->inputs, read_text(&row, &storage->names));
    VECTOR_PUSH(storage->input_hashes, row_number(&row));
  }
}

static void append_note(struct finding_record *record, struct note note) {
  struct note *notes = xrealloc((void *)record->notes, (record->note_count + 1) * sizeof *notes);
  notes[record->note_count++] = note;
  record->notes = notes;
}

// The finding that the row's first column names, or NULL.
static struct stored_finding *owner_of(struct stored_run *run, struct row *row) {
  uint64_t index = row_number(row) - 1;
  return index < run->findings.count ? &run->findings.at[index] : NULL;
}

// Each table is read once, since it has no index.
static void read_stacks_and_notes(struct stored_run *run) {
  struct names *names = &run->storage->names;
  struct row row = row_select(&run->storage->database, "SELECT * FROM frames ORDER BY rowid", 0);
  while (row_next(&row)) {
    struct stored_finding *owner = owner_of(run, &row);
    if (!owner)
      continue;
    struct place place = read_place(&row, run->storage);
    struct stack_entry *stack =
        xrealloc((void *)owner->record.stack, (owner->record.stack_count + 1) * sizeof *stack);
    stack[owner->record.stack_count++] = (struct stack_entry){place, row_number(&row) != 0};
    owner->record.stack = stack;
  }
  row = row_select(&run->storage->database, "SELECT * FROM notes ORDER BY rowid", 0);
  while (row_next(&row)) {
    struct stored_finding *owner = owner_of(run, &row);
    if (!owner)
      continue;
    struct place place = read_place(&row, run->storage);
    append_note(&owner->record, (struct note){read_text(&row, names), place});
    owner->own_notes++;
  }
}

static void read_findings(struct stored_run *run) {
  struct names *names = &run->storage->names;
  struct row row = row_select(&run->storage->database, "SELECT * FROM findings ORDER BY number", 0);
  while (row_next(&row)) {
    struct stored_finding finding = {0};
    struct finding_record *record = &finding.record;
    row_number(&row);
    const char *kind = read_text(&row, names);
    if (!finding_kind_named(run->setup.frontend, kind, &record->kind))
      refuse_name(row.database, "kind of finding", kind);
    record->place = read_place(&row, run->storage);
    record->message = read_text(&row, names);
    record->conditional = row_number(&row);
    record->unconfirmable = read_optional(&row, names);
    record->test = (uint32_t)row_number(&row);
    finding.source = read_text(&row, names);
    finding.known = row_number(&row);
    VECTOR_PUSH(run->findings, finding);
  }
}

static void read_cause(struct stored_run *run, struct row *row) {
  struct names *names = &run->storage->names;
  uint64_t number = row_number(row);
  bool is_folded = row_number(row);
  struct place place = read_place(row, run->storage);
  const char *source = read_text(row, names);
  struct cause_record cause = {.key = row_number(row)};
  cause.group = row_number(row);
  cause.room = (uint32_t)row_number(row);
  cause.fingerprint = read_text(row, names);
  cause.note.text = read_text(row, names);
  cause.note.place = read_place(row, run->storage);
  if (number - 1 >= run->findings.count)
    return;
  struct stored_finding *finding = &run->findings.at[number - 1];
  struct finding_record *record = &finding->record;
  if (!is_folded) {
    record->cause = cause;
    return;
  }
  struct finding_record folded = {record->kind, place, .cause = cause};
  VECTOR_PUSH(run->folded, (struct folded_cause){{folded, .source = source}, (uint32_t)number});
  if (finding->folded++ < MOST_FOLDED_NOTES)
    append_note(record, cause.note);
}

static void read_causes(struct stored_run *run) {
  struct database *database = &run->storage->database;
  if (database_has(database, TABLE_CAUSES))
    for (struct row row = row_select(database, "SELECT * FROM causes ORDER BY rowid", 0);
         row_next(&row);)
      read_cause(run, &row);
  VECTOR_EACH (finding, run->findings)
    VECTOR_PUSH(run->storage->listed,
                (struct listed_finding){finding->record.kind, finding->record.place,
                                        finding->record.cause, finding->known});
}

static void read_losses(struct run_storage *storage) {
  struct row row = row_select(&storage->database, "SELECT * FROM losses ORDER BY rowid", 0);
  while (row_next(&row)) {
    struct loss_record loss = {0};
    const char *reason = read_text(&row, &storage->names);
    if (!loss_reason_named(reason, &loss.reason))
      refuse_name(row.database, "reason", reason);
    loss.detail = read_text(&row, &storage->names);
    loss.place = read_place(&row, storage);
    loss.count = row_number(&row);
    VECTOR_PUSH(storage->losses, loss);
  }
}

struct total {
  const char *key; // NAME or GROUP.NAME
  uint64_t value;
};

static void assign_total(void *context, const char *group, const char *name, uint64_t *value) {
  const struct total *total = context;
  const char *dot = strchr(total->key, '.');
  size_t group_length = dot ? (size_t)(dot - total->key) : 0;
  if (strlen(group) == group_length && text_starts_with(total->key, group) &&
      strcmp(dot ? dot + 1 : total->key, name) == 0)
    *value = total->value;
}

static void read_test_count(struct stored_run *run) {
  struct database *database = &run->storage->database;
  struct row row = row_select(database, "SELECT count(*), max(number) FROM tests", 0);
  while (row_next(&row)) {
    run->test_count = (uint32_t)row_number(&row);
    if (row_number(&row) != run->test_count) {
      database->failed = true;
      fail(&database->cause, "%s is damaged: some of its tests are missing", database->path);
    }
  }
}

static void read_result(struct stored_run *run) {
  struct run_storage *storage = run->storage;
  struct run_totals totals = {0};
  struct row row = row_select(&storage->database, "SELECT * FROM totals", 0);
  while (row_next(&row)) {
    const char *key = read_text(&row, &storage->names);
    run->finished = true;
    if (strcmp(key, "seconds") == 0)
      totals.seconds = row_real(&row);
    else
      run_totals_visit(&totals, &(struct total){key, row_number(&row)}, assign_total);
  }
  if (database_has(&storage->database, TABLE_SOURCES))
    for (row = row_select(&storage->database, "SELECT * FROM sources", 0); row_next(&row);)
      run_totals_count_file(&totals, read_text(&row, &storage->names));
  read_test_count(run);
  totals.tests = run->test_count;
  totals.findings = run->findings.count;
  row = row_select(&storage->database, "SELECT * FROM assumptions ORDER BY rowid", 0);
  while (row_next(&row))
    VECTOR_PUSH(storage->assumptions, read_text(&row, &storage->names));
  read_losses(storage);
  run->result = (struct run_result){.totals = totals,
                                    .losses = storage->losses.at,
                                    .loss_count = storage->losses.count,
                                    .assumptions = storage->assumptions.at,
                                    .assumption_count = storage->assumptions.count,
                                    .findings = storage->listed.at,
                                    .finding_count = storage->listed.count};
}

bool is_run_folder(const char *path) {
  char *database = file_join(path, "run.db");
  bool found = file_exists(database);
  free(database);
  return found;
}

struct stored_run *stored_run_open(const char *path, struct error *error) {
  if (!is_run_folder(path)) {
    fail(error,
         file_exists(path) ? "%s is not a run folder: it has no run.db" : "%s does not exist",
         path);
    return NULL;
  }
  struct stored_run *run = xcalloc(1, sizeof *run);
  run->storage = xcalloc(1, sizeof *run->storage);
  run->path = names_intern(&run->storage->names, path);
  struct database *database = &run->storage->database;
  database_open(database, path);
  database_execute(database, "BEGIN");
  read_setup(run->storage, &run->setup);
  project_find(run);
  read_findings(run);
  read_stacks_and_notes(run);
  read_causes(run);
  read_result(run);
  database_commit(database);
  if (database_check(database, error))
    return run;
  stored_run_free(run);
  return NULL;
}

void stored_run_free(struct stored_run *run) {
  if (!run)
    return;
  VECTOR_EACH (finding, run->findings) {
    free((void *)finding->record.stack);
    free((void *)finding->record.notes);
  }
  VECTOR_FREE(run->findings);
  VECTOR_FREE(run->folded);
  VECTOR_FREE(run->storage->listed);
  VECTOR_FREE(run->setup.inputs);
  VECTOR_FREE(run->setup.command);
  VECTOR_FREE(run->setup.compiler_flags);
  VECTOR_FREE(run->setup.arguments);
  VECTOR_FREE(run->setup.environment);
  VECTOR_FREE(run->setup.driver_options);
  VECTOR_FREE(run->setup.host_folders);
  VECTOR_FREE(run->setup.native_libraries);
  VECTOR_FREE(run->setup.dependencies);
  VECTOR_FREE(run->storage->files);
  VECTOR_FREE(run->storage->earlier_moves);
  VECTOR_FREE(run->storage->library_hashes);
  database_close(&run->storage->database);
  names_free(&run->storage->names);
  VECTOR_FREE(run->storage->input_hashes);
  VECTOR_FREE(run->storage->losses);
  VECTOR_FREE(run->storage->assumptions);
  free(run->storage);
  free(run);
}

bool stored_run_kept(const struct stored_run *run, enum kept kept, byte_vector *bytes,
                     struct error *error) {
  struct database *database = &run->storage->database;
  char *sql = xformat("SELECT bytes FROM kept WHERE name = '%s' ORDER BY rowid", kept_name(kept));
  bytes->count = 0;
  for (struct row row = row_select(database, sql, 0); row_next(&row);) {
    struct bytes part = row_bytes(&row);
    text_append(bytes, part.at, part.count);
  }
  free(sql);
  return database_check(database, error);
}

// The folder before `name` in `path`, if the path ends so and that is a run folder.
static char *folder_before(const char *path, const char *name) {
  if (!path || !file_has_suffix(path, name))
    return NULL;
  size_t length = strlen(path) - strlen(name);
  if (length && path[length - 1] != '/')
    return NULL;
  char *folder = length ? xformat("%.*s", (int)(length > 1 ? length - 1 : 1), path) : xstrdup(".");
  if (is_run_folder(folder))
    return folder;
  free(folder);
  return NULL;
}

char *stored_test_folder(const char *path, uint32_t *number) {
  const char *base = file_base_name(path);
  *number = (uint32_t)strtoul(base + strcspn(base, "0123456789"), NULL, 10);
  char *real = realpath(path, NULL), *folder = NULL;
  for (int flat = false; flat <= true && !folder; flat++) {
    char *name = test_file_name(flat, *number);
    folder = folder_before(path, name);
    if (!folder)
      folder = folder_before(real, name);
    free(name);
  }
  free(real);
  return folder;
}

bool stored_test_read_bare(const char *path, struct stored_test *test, struct error *error) {
  *test = (struct stored_test){.record.outcome = OUTCOME_PARTIAL};
  bool read = ktest_read(path, &test->ktest, error);
  test->record.inputs = test->ktest.inputs.at;
  test->record.input_count = test->ktest.inputs.count;
  return read;
}

static struct bytes read_stream(struct row *row, byte_vector *copy) {
  struct bytes bytes = row_bytes(row);
  text_append(copy, bytes.at, bytes.count);
  return (struct bytes){copy->at, copy->count};
}

static void read_prediction(struct row *row, struct stored_test *test) {
  struct test_record *record = &test->record;
  struct names *names = &test->ktest.names;
  row_number(row);
  const char *outcome = read_text(row, names);
  for (record->outcome = 0; record->outcome < OUTCOME_PARTIAL; record->outcome++)
    if (strcmp(test_outcome_name(record->outcome), outcome) == 0)
      break;
  record->exit_status = (int)row_number(row);
  record->finding = (uint32_t)row_number(row);
  record->unpredictable = read_optional(row, names);

  uint64_t call = 0;
  for (const char *list = read_text(row, names); text_read_number(&list, &call); list += *list != 0)
    VECTOR_PUSH(test->failed_allocations, (uint32_t)call);
  record->failed_allocations = test->failed_allocations.at;
  record->failed_allocation_count = test->failed_allocations.count;

  const char *layouts = read_text(row, names);
  VECTOR_EACH (input, test->ktest.inputs) {
    size_t length = strcspn(layouts, "\n");
    input->layout = names_intern_span(names, layouts, length);
    layouts += length + (layouts[length] != 0);
  }
  record->standard_output = read_stream(row, &test->standard_output);
  record->standard_error = read_stream(row, &test->standard_error);
}

static void read_driven(struct database *database, uint32_t number, struct stored_test *test) {
  struct row row = row_select(database, "SELECT * FROM driven WHERE test = ?", number);
  while (row_next(&row)) {
    row_number(&row);
    test->record.driven.inputs = read_text(&row, &test->ktest.names);
    test->record.driven.result = read_text(&row, &test->ktest.names);
    test->record.driven.facts = read_stream(&row, &test->facts);
  }
}

bool stored_test_read(const struct stored_run *run, uint32_t number, struct stored_test *test,
                      struct error *error) {
  char *name = test_file_name(run->setup.flat, number), *path = file_join(run->path, name);
  bool read = stored_test_read_bare(path, test, error) &&
              database_check_test(&run->storage->database, number, path, error);
  free(name);
  free(path);
  if (!read)
    return false;
  struct database *database = &run->storage->database;
  struct row row = row_select(database, "SELECT * FROM tests WHERE number = ?", number);
  while (row_next(&row))
    read_prediction(&row, test);
  read_driven(database, number, test);
  // A live run may have added the finding since the folder was opened.
  if (test->record.finding > run->findings.count)
    test->record = (struct test_record){.outcome = OUTCOME_PARTIAL,
                                        .inputs = test->record.inputs,
                                        .input_count = test->record.input_count};
  return database_check(database, error);
}

void stored_test_free(struct stored_test *test) {
  ktest_free(&test->ktest);
  VECTOR_FREE(test->failed_allocations);
  VECTOR_FREE(test->facts);
  VECTOR_FREE(test->standard_output);
  VECTOR_FREE(test->standard_error);
}
