#include "compat/klee/output.h"

#include "base/system/file.h"
#include "base/text.h"

#include <dirent.h>
#include <errno.h>
#include <stdarg.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FOLDER_PERMISSIONS = 0775, MOST_LINE_BYTES = 4096 };

static void link_as_last(const char *folder) {
  char *link = file_beside(folder, "klee-last");
  struct stat status;
  if (lstat(link, &status) == 0 && S_ISLNK(status.st_mode))
    unlink(link);
  int ignored = symlink(file_base_name(folder), link); // the link is only a convenience
  (void)ignored;
  free(link);
}

static char *numbered_folder(const char *program, unsigned number) {
  char *name = xformat("klee-out-%u", number), *path = file_beside(program, name);
  char *absolute = file_absolute(path);
  free(name);
  free(path);
  return absolute;
}

bool klee_output_claim(struct klee_output *output, const char *named, const char *program,
                       struct error *error) {
  for (unsigned number = 0;; number++) {
    output->folder = named ? file_absolute(named) : numbered_folder(program, number);
    if (mkdir(output->folder, FOLDER_PERMISSIONS) == 0)
      break;
    if (named || errno != EEXIST)
      return fail(error, "cannot create \"%s\": %s", output->folder, strerror(errno));
    free(output->folder);
  }
  if (!named)
    link_as_last(output->folder);
  return true;
}

static void note_failure(struct klee_output *output, const char *name) {
  if (!output->failed)
    fail(&output->cause, "cannot write %s in %s: %s", name, output->folder, strerror(errno));
  output->failed = true;
}

static FILE *open_file(struct klee_output *output, const char *name, const char *mode) {
  char *path = file_join(output->folder, name);
  FILE *file = fopen(path, mode);
  if (file)
    setvbuf(file, NULL, _IOLBF, BUFSIZ);
  else
    note_failure(output, name);
  free(path);
  return file;
}

static void close_file(struct klee_output *output, FILE **file, const char *name) {
  if (!*file)
    return;
  bool failed = ferror(*file);
  if (fclose(*file) != 0 || failed)
    note_failure(output, name);
  *file = NULL;
}

void klee_output_open(struct klee_output *output) {
  output->info = open_file(output, "info", "ae");
  output->messages = open_file(output, "messages.txt", "ae");
  output->warnings = open_file(output, "warnings.txt", "ae");
}

// Each test has several files, whose names start alike.
static void remove_later_tests(struct klee_output *output, uint32_t tests) {
  struct dirent **entries = NULL;
  int count = scandir(output->folder, &entries, NULL, NULL);
  if (count < 0)
    note_failure(output, "tests");
  for (int i = 0; i < count; i++) {
    const char *name = entries[i]->d_name, *rest = name + strlen("test");
    char *path = file_join(output->folder, name);
    uint64_t number = 0;
    if (text_starts_with(name, "test") && text_read_number(&rest, &number) && *rest == '.' &&
        number > tests && unlink(path) != 0)
      note_failure(output, name);
    free(path);
    free(entries[i]);
  }
  free((void *)entries);
}

// Scripts read the totals from it, so it must have them only once.
static void remove_totals(struct klee_output *output) {
  char *path = file_join(output->folder, "info");
  byte_vector info = {0};
  const char *end =
      file_read(path, &info, &(struct error){""}) ? strstr((char *)info.at, "\nFinished: ") : NULL;
  if (end && truncate(path, end + 1 - (char *)info.at) != 0)
    note_failure(output, "info");
  VECTOR_FREE(info);
  free(path);
}

void klee_output_reopen(struct klee_output *output, uint32_t tests) {
  remove_later_tests(output, tests);
  remove_totals(output);
  klee_output_open(output);
}

bool klee_output_close(struct klee_output *output, struct error *error) {
  close_file(output, &output->info, "info");
  close_file(output, &output->messages, "messages.txt");
  close_file(output, &output->warnings, "warnings.txt");
  return !output->failed || fail(error, "%s", output->cause.message);
}

void klee_output_write(struct klee_output *output, const char *name, const char *text) {
  char *path = file_join(output->folder, name);
  output->failed = output->failed || !file_write(path, text, strlen(text), &output->cause);
  free(path);
}

void klee_output_join_queries(struct klee_output *output) {
  static const char name[] = "solver-queries.smt2";
  FILE *log = open_file(output, name, "we");
  for (unsigned number = 1; log && !output->failed; number++) {
    char *path = xformat("%s/queries/query%06u.smt2", output->folder, number);
    byte_vector script = {0};
    bool exists = file_exists(path);
    output->failed = exists && !file_read(path, &script, &output->cause);
    if (exists && !output->failed)
      fprintf(log, "; Query %u\n%s(reset)\n\n", number - 1, (const char *)script.at);
    VECTOR_FREE(script);
    free(path);
    if (!exists)
      break;
  }
  close_file(output, &log, name);
}

__attribute__((format(printf, 5, 0))) static void print_line(struct terminal *terminal, FILE *file,
                                                             enum style style, const char *prefix,
                                                             const char *format,
                                                             va_list arguments) {
  char text[MOST_LINE_BYTES];
  vsnprintf(text, sizeof text, format, arguments);
  if (terminal)
    terminal_line(terminal, style, "%s%s", prefix, text);
  char *escaped = text_escape(text, strlen(text));
  if (file)
    fprintf(file, "%s%s\n", prefix, escaped);
  free(escaped);
}

void klee_message(struct klee_output *output, enum style style, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  print_line(output->terminal, output->messages, style, "KLEE: ", format, arguments);
  va_end(arguments);
}

void klee_warning(struct klee_output *output, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  print_line(output->quiet_warnings ? NULL : output->terminal, output->warnings, STYLE_CAUTION,
             "KLEE: WARNING: ", format, arguments);
  va_end(arguments);
}

void klee_info(struct klee_output *output, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  if (output->info)
    vfprintf(output->info, format, arguments);
  va_end(arguments);
}
