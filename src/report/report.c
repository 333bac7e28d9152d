#include "report/report.h"

#include "base/system/file.h"
#include "base/text.h"
#include "report/values.h"
#include "store/sources/module_place.h"
#include "store/sources/source.h"

#include <string.h>

// For a folder that is gone, so that there are no links to follow.
static char *without_dots(const char *path) {
  byte_vector text = {0};
  while (*(path += strspn(path, "/"))) {
    size_t length = strcspn(path, "/");
    if (length == 2 && text_starts_with(path, "..")) {
      while (text.count && VECTOR_POP(text) != '/')
        ;
    } else if (length != 1 || *path != '.') {
      text_append_format(&text, "/%.*s", (int)length, path);
    }
    path += length;
  }
  text_append(&text, "/", !text.count);
  return text_take(&text);
}

static const char *resolve_folder(struct names *names, const char *folder) {
  char *real = realpath(folder, NULL);
  return names_adopt(names, real ? real : without_dots(folder));
}

static const char *path_from(const char *folder, const char *path) {
  size_t length = strlen(folder);
  return text_starts_with(path, folder) && path[length] == '/' ? path + length + 1 : path;
}

const char *report_path(struct report *report, const char *file, const char *directory) {
  uint64_t key = hash_u64(hash_u64((uintptr_t)file) + (uintptr_t)directory) | 1;
  uint64_t *known = map_slot(&report->paths, key);
  if (!*known) {
    char *base = file_join(report->run->setup.directory, directory), *path = file_join(base, file);
    char *folder = file_beside(path, ".");
    *known = (uintptr_t)names_adopt(
        &report->names, file_join(resolve_folder(&report->names, folder), file_base_name(path)));
    free(base);
    free(path);
    free(folder);
  }
  return (const char *)(uintptr_t)*known;
}

const char *report_short_path(const struct report *report, const char *path) {
  return path_from(report->root, path);
}

uint32_t report_file_number(const struct report *report, const char *path) {
  return (uint32_t)map_get(&report->file_numbers, (uintptr_t)path);
}

static struct covered_file *file_named(struct report *report, const char *file,
                                       const char *directory) {
  const char *path = report_path(report, file, directory);
  uint64_t *number = map_slot(&report->file_numbers, (uintptr_t)path);
  if (!*number) {
    VECTOR_PUSH(report->files, (struct covered_file){.path = path});
    *number = report->files.count;
  }
  return &report->files.at[*number - 1];
}

static int order(uint32_t a, uint32_t b) { return (a > b) - (a < b); }

static int compare_lines(const void *left, const void *right) {
  const struct line_record *a = left, *b = right;
  return order(a->line, b->line);
}

static int compare_branches(const void *left, const void *right) {
  const struct branch_record *a = left, *b = right;
  return a->line != b->line         ? order(a->line, b->line)
         : a->ordinal != b->ordinal ? order(a->ordinal, b->ordinal)
                                    : order(a->side, b->side);
}

static void join_reach(struct reach *reach, struct reach other) {
  if (other.covered && (!reach->covered || other.seconds < reach->seconds))
    reach->seconds = other.seconds;
  reach->covered |= other.covered;
  reach->test = reach->test ? reach->test : other.test;
}

// A header that is included by several names has a record of each line for each name.
#define SORT_AND_JOIN(records, compare)                                  \
  do {                                                                   \
    if ((records).count < 2)                                             \
      break;                                                             \
    qsort((records).at, (records).count, sizeof *(records).at, compare); \
    size_t last = 0;                                                     \
    for (size_t i = 1; i < (records).count; i++)                         \
      if (compare(&(records).at[last], &(records).at[i]) == 0)           \
        join_reach(&(records).at[last].reach, (records).at[i].reach);    \
      else                                                               \
        (records).at[++last] = (records).at[i];                          \
    (records).count = last + 1;                                          \
  } while (false)

static void gather_files(struct report *report) {
  const struct run_details *details = &report->details;
  VECTOR_EACH (source, details->sources)
    file_named(report, source->file, source->directory)->hash = source->hash;
  VECTOR_EACH (line, details->lines) {
    struct covered_file *file = file_named(report, line->file, line->directory);
    VECTOR_PUSH(file->lines, *line);
  }
  VECTOR_EACH (branch, details->branches) {
    const struct line_record *line = &details->lines.at[branch->line - 1];
    struct covered_file *file = file_named(report, line->file, line->directory);
    VECTOR_PUSH(file->branches, *branch);
    VECTOR_LAST(file->branches).line = line->line;
  }
  VECTOR_EACH (file, report->files) {
    SORT_AND_JOIN(file->lines, compare_lines);
    SORT_AND_JOIN(file->branches, compare_branches);
  }
}

bool report_open(struct report *report, const struct stored_run *run,
                 const struct frontend *frontend, const char *root, const char *version,
                 struct error *error) {
  *report = (struct report){.run = run,
                            .frontend = frontend,
                            .kinds = finding_set_of_frontend(frontend->name),
                            .version = version};
  if (root && !file_is_folder(root))
    return fail(error, "the source root %s is not a folder", root);
  struct names *names = &report->names;
  report->root = resolve_folder(names, root ? root : run->setup.directory);
  report->folder = path_from(resolve_folder(names, "."), resolve_folder(names, run->path));
  if (!run_details_read(run, &report->details, error))
    return false;
  gather_files(report);
  return true;
}

void report_free(struct report *report) {
  unmatched_free(&report->unmatched);
  VECTOR_EACH (file, report->files) {
    VECTOR_FREE(file->lines);
    VECTOR_FREE(file->branches);
  }
  VECTOR_FREE(report->files);
  run_details_free(&report->details);
  names_free(&report->names);
  map_free(&report->paths);
  map_free(&report->file_numbers);
}

uint64_t covered_file_hash(const struct covered_file *file) {
  char *path = place_path("", file->path);
  uint64_t hash = source_hash(path);
  free(path);
  return hash;
}

char *report_replay_command(const struct report *report, uint32_t test) {
  if (!report->frontend->replay)
    return NULL;
  char *name = test_file_name(report->run->setup.flat, test);
  char *path = file_join(report->folder, name), *word = values_shell_path(path);
  char *command = xformat("tine replay %s", word);
  free(name);
  free(path);
  free(word);
  return command;
}

const char *report_verdict(const struct report *report) {
  const struct stored_run *run = report->run;
  return run->finished || run->findings.count ? run_verdict(&run->result) : "unknown";
}
