// Claims run folders. mkdir is the lock: only one caller can create a name.
#include "store/folder.h"

#include "base/system/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static bool check_empty(const char *path, struct error *error) {
  return file_is_empty_folder(path) ||
         (errno ? fail(error, "cannot use %s as the run folder: %s", path, strerror(errno))
                : fail(error, "%s is not empty; remove it, or name another run folder", path));
}

static bool claim_named(const char *path, struct folder_claim *claim, struct error *error) {
  *claim = (struct folder_claim){xstrdup(path), !file_exists(path)};
  return claim->created ? file_make_folder(path, error) : check_empty(path, error);
}

static bool claim_numbered(struct folder_claim *claim, struct error *error) {
  for (unsigned number = 1;; number++) {
    *claim = (struct folder_claim){xformat("tine-out-%u", number), true};
    if (mkdir(claim->path, 0777) == 0)
      return true;
    if (errno != EEXIST)
      return fail(error, "cannot create %s: %s; name another run folder with --out", claim->path,
                  strerror(errno));
    free(claim->path);
  }
}

bool folder_claim(const char *path, bool flat, struct folder_claim *claim, struct error *error) {
  if (!(path ? claim_named(path, claim, error) : claim_numbered(claim, error)))
    return false;
  if (flat)
    return true;
  char *tests = file_join(claim->path, "tests");
  bool claimed = mkdir(tests, 0777) == 0;
  if (!claimed)
    fail(error, "cannot create %s: %s", tests, strerror(errno));
  if (!claimed && claim->created)
    rmdir(claim->path);
  free(tests);
  return claimed;
}

void folder_release(const struct folder_claim *claim) {
  static const char *const made[] = {"run.db", "run.db-journal", "run.lock", "tests"};
  for (size_t i = 0; i < COUNT_OF(made); i++) {
    char *path = file_join(claim->path, made[i]);
    (void)remove(path);
    free(path);
  }
  if (claim->created)
    rmdir(claim->path);
}

void folder_link_as_last(const struct folder_claim *claim) {
  static const char link[] = "tine-last";
  struct stat status;
  if (lstat(link, &status) == 0 && S_ISLNK(status.st_mode))
    unlink(link);
  int ignored = symlink(claim->path, link); // the link is only a convenience
  (void)ignored;
}

// NFS passes a lock on to other machines only if it is on a file, and an exclusive one only if that
// is open for writing. run.db will not do: SQLite has locks on it, and it may be replaced.
static int open_lock(const char *folder, int flags) {
  char *path = file_join(folder, "run.lock");
  int lock = open(path, flags | O_CLOEXEC | O_NOFOLLOW, 0666);
  free(path);
  return lock >= 0 ? lock : open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

static bool try_lock(int lock, int kind) {
  return flock(lock, kind | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

// The workers of a run that has just been killed hold its lock a moment longer.
int folder_lock(const char *path) {
  enum { TRIES = 100, MICROSECONDS = 10000 };
  int lock = open_lock(path, O_RDWR | O_CREAT);
  for (unsigned tries = 0; tries < TRIES; tries++, usleep(MICROSECONDS))
    if (try_lock(lock, LOCK_EX))
      return lock;
  close(lock);
  return -1;
}

bool folder_keep_at_rest(const char *path) {
  int lock = open_lock(path, O_RDONLY);
  if (try_lock(lock, LOCK_SH))
    return true;
  close(lock);
  return false;
}

static bool is_own_name(const char *name) {
  static const char *const patterns[] = {
      "run.db*",        "run.lock",  "summary.json", "test[0-9]*.*", "tests.c",
      "tests-from-*.c", "tests/*",   "frontier",     "frontier/*",   "corpus/*",
      "crashes/*",      "queries/*", "test-suite/*", "shards",       "tests"};
  for (size_t i = 0; i < COUNT_OF(patterns); i++)
    if (fnmatch(patterns[i], name, 0) == 0)
      return true;
  return false;
}

bool folder_owns(const char *path) {
  char *real = file_resolve(path);
  bool owns = false;
  for (const char *slash = strchr(real, '/'); slash && !owns; slash = strchr(slash + 1, '/')) {
    char *database = xformat("%.*s/run.db", (int)(slash - real), real);
    owns = is_own_name(slash + 1) && file_exists(database);
    free(database);
  }
  free(real);
  return owns;
}
