// Pairs each file of counts with the compiler's notes, and sums what llvm-cov says of them.
#include "study/gcov.h"

#include "base/system/file.h"
#include "base/system/process.h"
#include "base/text.h"
#include "command/machine.h"

#include <dirent.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

// The counts lie under their object's absolute path, which is `path` without its first `prefix`
// bytes. Its notes are beside the object.
static bool link_notes(const char *path, size_t prefix, struct error *error) {
  char *link = xformat("%.*s.gcno", (int)(strlen(path) - strlen(".gcda")), path);
  const char *notes = link + prefix;
  bool linked =
      (file_exists(notes) ||
       fail(error, "%s is missing; a build for coverage must stay where it was made", notes)) &&
      (symlink(notes, link) == 0 || fail(error, "cannot create %s", link));
  free(link);
  return linked;
}

// Each path is allocated.
static void find_counts(const char *folder, string_vector *paths) {
  DIR *entries = opendir(folder);
  for (const struct dirent *entry; entries && (entry = readdir(entries));) {
    if (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0)
      continue;
    char *path = file_join(folder, entry->d_name);
    if (file_is_folder(path))
      find_counts(path, paths);
    else if (file_has_suffix(path, ".gcda"))
      VECTOR_PUSH(*paths, xstrdup(path));
    free(path);
  }
  if (entries)
    closedir(entries);
}

static bool is_source(const char *path, const char *source) {
  size_t before = strlen(path) - strlen(source);
  return file_has_suffix(path, source) && (!before || path[before - 1] == '/');
}

struct share {
  double covered, total;
};

// Reads "12.50% of 8".
static void add_share(struct share *share, const char *text) {
  char *rest = NULL;
  double percent = strtod(text, &rest);
  double total = text_starts_with(rest, "% of ") ? strtod(rest + strlen("% of "), NULL) : 0;
  share->covered += round(percent * total / 100);
  share->total += total;
}

// Sums the paragraphs on `source`, or on all but headers if that is NULL.
static void add_source(const char *report, const char *source, struct share *lines,
                       struct share *branches) {
  static const char file[] = "File '",
                    executed[] = "Lines executed:", taken[] = "Taken at least once:";
  char *copy = xstrdup(report), *rest = copy;
  bool counted = false;
  for (char *line; (line = strsep(&rest, "\n"));)
    if (text_starts_with(line, file) && file_has_suffix(line + strlen(file), "'")) {
      line[strlen(line) - 1] = 0;
      counted = source ? is_source(line + strlen(file), source) : !file_has_suffix(line, ".h");
    } else if (!*line) {
      counted = false;
    } else if (counted && text_starts_with(line, executed)) {
      add_share(lines, line + strlen(executed));
    } else if (counted && text_starts_with(line, taken)) {
      add_share(branches, line + strlen(taken));
    }
  free(copy);
}

static bool read_report(const char *report, string_vector sources, double *lines, double *branches,
                        struct error *error) {
  struct share line_share = {0}, branch_share = {0};
  for (size_t i = 0; i < max_u64(sources.count, 1); i++) {
    const char *source = sources.count ? sources.at[i] : NULL;
    double before = line_share.total;
    add_source(report, source, &line_share, &branch_share);
    if (line_share.total <= before)
      return fail(error, "the build for coverage has no lines of %s",
                  source ? source : "any source");
  }
  *lines = 100 * line_share.covered / line_share.total;
  *branches = branch_share.total > 0 ? 100 * branch_share.covered / branch_share.total : 100;
  return true;
}

static bool report_on(string_vector paths, const atomic_int *stop, struct process_result *result,
                      struct error *error) {
  char *tool = machine_llvm_tool("llvm-cov");
  string_vector command = {0};
  const char *first[] = {tool, "gcov", "--no-output", "--branch-probabilities"};
  for (size_t i = 0; i < COUNT_OF(first); i++)
    VECTOR_PUSH(command, first[i]);
  VECTOR_EACH (path, paths)
    VECTOR_PUSH(command, *path);
  VECTOR_PUSH(command, NULL);
  struct process_options options = {
      .arguments = command.at, .capture_output = true, .capture_errors = true, .stop = stop};
  bool ran = process_run(&options, result, error);
  // It exits with 0 even if counts do not match their notes, and then reports no coverage.
  const char *said = ran ? (const char *)result->errors.at : "";
  if (ran && (result->exit_status || strstr(said, "Invalid .gc")))
    ran = fail(error, "llvm-cov cannot read the counts: %.*s", (int)strcspn(said, "\n"), said);
  VECTOR_FREE(command);
  free(tool);
  return ran;
}

bool gcov_measure(const char *folder, string_vector sources, const atomic_int *stop, double *lines,
                  double *branches, struct error *error) {
  string_vector paths = {0};
  find_counts(folder, &paths);
  bool measured = true;
  VECTOR_EACH (path, paths)
    measured = measured && link_notes(*path, strlen(folder), error);
  struct process_result result = {0};
  *lines = *branches = 0; // a test that crashes writes no counts, and perhaps all did
  if (measured && paths.count)
    measured = report_on(paths, stop, &result, error) &&
               read_report((const char *)result.output.at, sources, lines, branches, error);
  process_result_free(&result);
  VECTOR_EACH (path, paths)
    free((void *)*path);
  VECTOR_FREE(paths);
  return measured;
}
