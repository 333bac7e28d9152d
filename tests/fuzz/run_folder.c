// The rows of run.db, as `tine show`, `tine profile` and `tine report` read them. Each line of the
// input is a table's name and then its columns, joined by "|". An empty column is NULL.
// instruments: src/store/reader.c src/store/details.c src/cli/show.c src/command/subject.c
// instruments: src/report/*.c src/report/page/*.c src/report/profile/*.c
#include "command/options.h"
#include "store/database.h"
#include "store/files/ktest.h"
#include "support/fuzz.h"

static const char *const table_names[] = {
#define X(NAME, name, columns) name,
    TABLES(X)
#undef X
};

// A column's type turns text into a number where it can.
static void add_row(struct database *database, char *line) {
  const char *name = strsep(&line, "|");
  for (enum table table = 0; table < TABLE_COUNT; table++) {
    if (strcmp(name, table_names[table]) != 0)
      continue;
    struct row row = row_new(database, table);
    for (int left = sqlite3_bind_parameter_count(row.statement); left--;) {
      const char *column = strsep(&line, "|");
      row_put_text(&row, column && *column ? column : NULL);
    }
    row_insert(&row);
    database->failed = false; // a key was no number
  }
}

static void write_folder(char *rows) {
  struct database database;
  file_make_folder("run/tests", &(struct error){""});
  database_create(&database, "run");
  while (rows)
    add_row(&database, strsep(&rows, "\n"));
  database_commit(&database);
  database_close(&database);
  byte_vector test = {0};
  struct input_record input = {"input", .bytes = {(const uint8_t *)"sixteen of bytes", 16}};
  ktest_encode(&test, (string_vector){0}, &input, 1);
  fuzz_write("run/tests/test000001.ktest", test.at, test.count);
  fuzz_write("run/tests/test000002.ktest", test.at, test.count);
  fuzz_write("a.c", "int main(void) {\n\treturn 1 / 0;\r\n}", 34);
  VECTOR_FREE(test);
}

static void try_command(enum command command, __typeof__(command_show) *run, const char *path,
                        const char *option) {
  struct settings settings;
  struct error error = {""};
  struct terminal messages = terminal_open(stdout);
  const char *const words[] = {path, option, NULL};
  bool is_parsed = options_parse(command, (char **)words, &settings, &error);
  assert(is_parsed);
  FUZZ_CHECK(run(&settings, &messages, &error) == STATUS_CLEAN, error);
  settings_free(&settings);
}

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room) __attribute__((weak));
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);

// Half of the changes give a column an extreme value.
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed) {
  static const char *const values[] = {"",
                                       "0",
                                       "1",
                                       "2",
                                       "3",
                                       "99",
                                       "-1",
                                       "4294967295",
                                       "2147483648",
                                       "9223372036854775807",
                                       "-9223372036854775808",
                                       "1e999",
                                       "-1e300",
                                       "\xff",
                                       "%s"};
  size_t start = size ? rand_r(&seed) % size : 0;
  uint8_t *column = memchr(data + start, '|', size - start), *end = column;
  const char *value = values[rand_r(&seed) % COUNT_OF(values)];
  size_t length = strlen(value);
  if (!column || rand_r(&seed) % 2 || size + length > room)
    return LLVMFuzzerMutate(data, size, room);
  do
    end++;
  while (end < data + size && *end != '|' && *end != '\n');
  size_t rest = (size_t)(data + size - end);
  memmove(column + 1 + length, end, rest);
  return (size_t)((uint8_t *)mempcpy(column + 1, value, length) - data) + rest;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (memchr(data, '/', size)) // it could name files outside the scratch folder
    return -1;
  fuzz_begin();
  char *rows = strndup((const char *)data, size);
  write_folder(rows);
  free(rows);
  try_command(COMMAND_SHOW, command_show, "run", "--stats");
  try_command(COMMAND_SHOW, command_show, "run/tests/test000001.ktest", NULL);
  try_command(COMMAND_PROFILE, command_profile, "run", size % 2 ? "--json" : NULL);
  try_command(COMMAND_REPORT, command_report, "run", NULL);
  return 0;
}
