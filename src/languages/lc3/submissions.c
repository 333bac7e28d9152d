// Finds the submissions in a class's folder. Whatever else might be a student's work gets a row
// too, with the reason why it is not graded.
#include "base/system/file.h"
#include "base/text.h"
#include "languages/lc3/lc3.h"
#include "store/folder.h"

#include <dirent.h>
#include <errno.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

enum { MOST_SUBMISSIONS = 100000 };

static bool has_suffix(const char *name, const char *suffix) {
  size_t length = strlen(name), own = strlen(suffix);
  return length >= own && strcasecmp(name + length - own, suffix) == 0;
}

// What file managers, editors and version control leave behind.
static bool is_clutter(const char *name) {
  static const char *const names[] = {
      ".",       "..",    ".git",      ".gitignore", ".gitattributes", ".svn",    ".hg",
      ".vscode", ".idea", ".DS_Store", "Thumbs.db",  "desktop.ini",    "__MACOSX"};
  for (size_t i = 0; i < COUNT_OF(names); i++)
    if (strcmp(name, names[i]) == 0)
      return true;
  return text_starts_with(name, "._");
}

static bool has_sibling(const char *path, const char *suffix) {
  char *sibling = xformat("%.*s%s", (int)(strrchr(path, '.') - path), path, suffix);
  bool exists = file_is_regular(sibling);
  free(sibling);
  return exists;
}

static bool is_assembled_from_sibling(const char *path) {
  return (has_suffix(path, ".obj") || has_suffix(path, ".sym")) &&
         (has_sibling(path, ".asm") || has_sibling(path, ".ASM"));
}

static bool is_instructors(const struct settings *settings, const char *path) {
  for (size_t i = 1; i < settings->operands.count; i++)
    if (file_is_same(path, settings->operands.at[i]))
      return true;
  return (settings->lc3.gold && file_is_same(path, settings->lc3.gold)) ||
         (settings->lc3.rules && file_is_same(path, settings->lc3.rules));
}

static void skip(grade_vector *grades, const char *name, const char *reason) {
  VECTOR_PUSH(*grades,
              (struct grade){xstrdup(name), STATUS_BAD_INPUT, xstrdup(reason), .is_skipped = true});
}

static void note_unreadable(grade_vector *grades, const char *name, int cause) {
  VECTOR_PUSH(*grades, (struct grade){xstrdup(name), .status = STATUS_TINE_FAILED,
                                      xformat("it cannot be read: %s", strerror(cause))});
}

static void list_entry(const struct settings *settings, const char *name, grade_vector *grades);

// Returns 0, or why it cannot be read.
static int list_folder(const struct settings *settings, const char *within, grade_vector *grades) {
  char *folder = file_join(settings->operands.at[0], within);
  struct dirent **entries = NULL;
  int count = scandir(folder, &entries, NULL, alphasort), cause = count < 0 ? errno : 0;
  for (int i = 0; i < count; i++) {
    char *name = file_join(within, entries[i]->d_name);
    if (!is_clutter(entries[i]->d_name) && grades->count <= MOST_SUBMISSIONS)
      list_entry(settings, name, grades);
    free(name);
    free(entries[i]);
  }
  free((void *)entries);
  free(folder);
  return cause;
}

static void list_subfolder(const struct settings *settings, const char *name,
                           grade_vector *grades) {
  size_t before = grades->count;
  int cause = list_folder(settings, name, grades);
  if (cause)
    note_unreadable(grades, name, cause);
  else if (grades->count == before)
    skip(grades, name, "the folder has no submission");
}

static void list_entry(const struct settings *settings, const char *name, grade_vector *grades) {
  char *path = file_join(settings->operands.at[0], name);
  struct stat status;
  if (lstat(path, &status) != 0) {
    note_unreadable(grades, name, errno);
  } else if (*file_base_name(name) == '.') {
    skip(grades, name, "it is hidden; to have it graded, take the dot off its name");
  } else if (S_ISDIR(status.st_mode) && is_run_folder(path)) {
    skip(grades, name, "it is the folder of an earlier run");
  } else if (S_ISDIR(status.st_mode)) {
    list_subfolder(settings, name, grades);
  } else if (S_ISLNK(status.st_mode) && file_is_folder(path)) {
    skip(grades, name, "it is a link to a folder");
  } else if (S_ISLNK(status.st_mode) ||
             !(is_instructors(settings, path) || is_assembled_from_sibling(path))) {
    // Notepad adds ".txt" to a name, and Windows then hides that.
    if (has_suffix(name, ".asm") || has_suffix(name, ".obj") || has_suffix(name, ".asm.txt"))
      VECTOR_PUSH(*grades, (struct grade){xstrdup(name), .status = STATUS_TINE_FAILED});
    else
      skip(grades, name,
           "its name does not end in .asm or .obj; to have it graded, rename or unpack it");
  }
  free(path);
}

bool submissions_list(const struct settings *settings, grade_vector *grades, struct error *error) {
  const char *folder = settings->operands.at[0];
  int cause = is_run_folder(folder) ? 0 : list_folder(settings, "", grades);
  if (cause)
    return fail(error, "cannot read %s: %s", folder, strerror(cause));
  if (grades->count > MOST_SUBMISSIONS)
    return fail(error, "%s has over %d submissions", folder, MOST_SUBMISSIONS);
  VECTOR_EACH (grade, *grades)
    if (!grade->is_skipped)
      return true;
  return fail(error, "%s has no .asm or .obj file to grade", folder);
}
