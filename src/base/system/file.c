// Files and paths.
#include "base/system/file.h"

#include "base/text.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LEAST_READ = 4096, OPEN_FOLDERS = 16, MOST_STREAMED_MEGABYTES = 256 };

ssize_t file_read_some(int descriptor, byte_vector *bytes) {
  VECTOR_RESERVE(*bytes, bytes->count + LEAST_READ);
  ssize_t count = 0;
  do
    count = read(descriptor, bytes->at + bytes->count, bytes->room - bytes->count);
  while (count < 0 && errno == EINTR);
  if (count > 0)
    bytes->count += (size_t)count;
  return count;
}

bool file_read(const char *path, byte_vector *contents, struct error *error) {
  contents->count = 0;
  int descriptor = open(path, O_RDONLY | O_CLOEXEC);
  if (descriptor < 0)
    return fail(error, "cannot read %s: %s", path, strerror(errno));
  struct stat status;
  bool is_regular = fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode);
  if (is_regular)
    VECTOR_RESERVE(*contents, (size_t)status.st_size + LEAST_READ);
  ssize_t count = 0;
  do
    count = file_read_some(descriptor, contents);
  while (count > 0 && (is_regular || contents->count <= (size_t)MOST_STREAMED_MEGABYTES << 20));
  int cause = errno;
  close(descriptor);
  if (count > 0) {
    contents->at[contents->count = 0] = 0;
    return fail(error, "cannot read %s: a pipe or a device may give at most %d MB", path,
                MOST_STREAMED_MEGABYTES);
  }
  contents->at[contents->count] = 0;
  return count == 0 || fail(error, "cannot read %s: %s", path, strerror(cause));
}

bool file_read_text(const char *path, byte_vector *contents, struct error *error) {
  if (!file_read(path, contents, error))
    return false;
  size_t mark = text_mark_length(contents->at, contents->count);
  contents->count -= mark;
  memmove(contents->at, contents->at + mark, contents->count + 1);
  return true;
}

static bool write_all(int descriptor, const char *bytes, size_t count) {
  while (count) {
    ssize_t written = write(descriptor, bytes, count);
    if (written < 0 && errno != EINTR)
      return false;
    if (written > 0) {
      bytes += written;
      count -= (size_t)written;
    }
  }
  return true;
}

bool file_close(int descriptor, bool is_written) {
  int cause = errno;
  bool is_closed = close(descriptor) == 0;
  if (!is_written)
    errno = cause;
  return is_written && is_closed;
}

// Some file systems cannot sync a folder.
static bool sync_descriptor(int descriptor) { return fsync(descriptor) == 0 || errno == EINVAL; }

bool file_sync(const char *path, struct error *error) {
  int descriptor = open(path, O_RDONLY | O_CLOEXEC);
  return (descriptor >= 0 && file_close(descriptor, sync_descriptor(descriptor))) ||
         fail(error, "cannot write %s: %s", path, strerror(errno));
}

static bool write_in_place(const char *path, int flags, const void *bytes, size_t count) {
  int descriptor = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | flags, 0666);
  if (descriptor < 0)
    return false;
  return file_close(descriptor, write_all(descriptor, bytes, count));
}

static bool replace(const char *path, int flags, const void *bytes, size_t count,
                    struct error *error) {
  char *draft = xformat("%s.part", path);
  bool written =
      write_in_place(draft, O_NOFOLLOW | flags, bytes, count) && rename(draft, path) == 0;
  if (!written) {
    fail(error, "cannot write %s: %s", path, strerror(errno));
    unlink(draft);
  }
  free(draft);
  return written;
}

bool file_write(const char *path, const void *bytes, size_t count, struct error *error) {
  return replace(path, 0, bytes, count, error);
}

bool file_write_synced(const char *path, const void *bytes, size_t count, struct error *error) {
  return replace(path, O_DSYNC, bytes, count, error);
}

bool file_write_named(const char *path, const void *bytes, size_t count, struct error *error) {
  struct stat status;
  if (lstat(path, &status) != 0 || S_ISREG(status.st_mode))
    return file_write(path, bytes, count, error);
  return write_in_place(path, 0, bytes, count) ||
         fail(error, "cannot write %s: %s", path, strerror(errno));
}

bool file_exists(const char *path) { return access(path, F_OK) == 0; }

bool file_is_regular(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool file_is_folder(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool file_make_folder(const char *path, struct error *error) {
  if (mkdir(path, 0777) == 0)
    return true;
  if (errno == ENOENT) {
    char *parent = xstrdup(path);
    for (char *slash = parent; *slash && (slash = strchr(slash + 1, '/')); *slash = '/') {
      *slash = 0;
      (void)mkdir(parent, 0777); // a failure that matters shows again below
    }
    free(parent);
    if (mkdir(path, 0777) == 0)
      return true;
  }
  int cause = errno;
  return file_is_folder(path) || fail(error, "cannot create %s: %s", path, strerror(cause));
}

char *file_make_scratch_folder(struct error *error) {
  const char *parent = getenv("TMPDIR");
  if (!parent || !*parent)
    parent = "/tmp";
  char *absolute = file_absolute(parent), *path = file_join(absolute, "tine-XXXXXX");
  free(absolute);
  if (mkdtemp(path))
    return path;
  fail(error, "cannot create a folder in %s: %s", parent, strerror(errno));
  free(path);
  return NULL;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
  (void)status, (void)type, (void)walk;
  (void)remove(path);
  return 0;
}

void file_remove_tree(const char *path) {
  nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}

char *file_join(const char *folder, const char *path) {
  if (path[0] == '/' || !folder[0])
    return xstrdup(path);
  return xformat("%s%s%s", folder, file_has_suffix(folder, "/") ? "" : "/", path);
}

char *file_beside(const char *file, const char *path) {
  return xformat("%.*s%s", path[0] == '/' ? 0 : (int)(file_base_name(file) - file), file, path);
}

char *file_absolute(const char *path) {
  char *here = realpath(".", NULL), *absolute = file_join(here ? here : "", path);
  free(here);
  return absolute;
}

char *file_resolve(const char *path) {
  char *real = realpath(path, NULL);
  if (real)
    return real;
  char *folder = file_beside(path, "."), *real_folder = realpath(folder, NULL);
  real = real_folder ? file_join(real_folder, file_base_name(path)) : file_absolute(path);
  free(real_folder);
  free(folder);
  return real;
}

const char *file_base_name(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? slash + 1 : path;
}

bool file_has_suffix(const char *path, const char *suffix) {
  size_t length = strlen(path), suffix_length = strlen(suffix);
  return length >= suffix_length && strcmp(path + length - suffix_length, suffix) == 0;
}

bool file_is_empty_folder(const char *path) {
  DIR *folder = opendir(path);
  if (!folder)
    return false;
  const struct dirent *entry = NULL;
  do
    entry = readdir(folder);
  while (entry && (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0));
  closedir(folder);
  errno = 0;
  return !entry;
}

bool file_is_same(const char *first, const char *second) {
  struct stat one, other;
  return stat(first, &one) == 0 && stat(second, &other) == 0 && one.st_dev == other.st_dev &&
         one.st_ino == other.st_ino;
}

bool file_is_on_path(const char *name) {
  bool found = false;
  for (const char *rest = getenv("PATH"); rest && !found;) {
    int length = (int)strcspn(rest, ":");
    char *path = xformat("%.*s%s%s", length, rest, length ? "/" : "", name);
    found = access(path, X_OK) == 0 && !file_is_folder(path);
    free(path);
    rest = rest[length] ? rest + length + 1 : NULL;
  }
  return found;
}
