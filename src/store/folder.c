// Claims run folders. mkdir is the lock: only one caller can create a name.
#include "store/folder.h"

#include "base/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static bool check_empty(const char *path, struct error *error) {
  DIR *folder = opendir(path);
  if (!folder)
    return fail(error, "cannot use %s as the run folder: %s", path, strerror(errno));
  const struct dirent *entry = NULL;
  do
    entry = readdir(folder);
  while (entry && (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0));
  bool empty = !entry;
  closedir(folder);
  return empty || fail(error, "%s is not empty; remove it, or name another run folder", path);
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
  static const char *const made[] = {"run.db", "tests"};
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

// The workers of a run that has just been killed hold its lock a moment longer.
int folder_lock(const char *path) {
  enum { TRIES = 100, MICROSECONDS = 10000 };
  int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  for (unsigned tries = 0; tries < TRIES; tries++, usleep(MICROSECONDS))
    if (flock(folder, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK)
      return folder;
  close(folder);
  return -1;
}
