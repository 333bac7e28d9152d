#include "replay/runner/files.h"

#include "base/system/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool refuse(const struct job_file *file, struct error *error) {
  return fail(error, "cannot create a test's file %s: %s", file->path, strerror(errno));
}

static void set_times(const struct job_file *file) {
  const struct timespec times[] = {{.tv_sec = file->accessed}, {.tv_sec = file->modified}};
  utimensat(AT_FDCWD, file->path, times, AT_SYMLINK_NOFOLLOW);
}

int files_make_regular(const struct job_file *file, struct error *error) {
  unlink(file->path);
  int descriptor = open(file->path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, file->mode & ALLPERMS);
  if (descriptor >= 0 && pwrite(descriptor, file->contents.at, file->contents.count, 0) ==
                             (ssize_t)file->contents.count) {
    set_times(file);
    return descriptor;
  }
  refuse(file, error);
  if (descriptor >= 0)
    close(descriptor);
  return -1;
}

static bool make_link(const struct job_file *file, struct error *error) {
  unlink(file->path);
  return symlink((const char *)file->contents.at, file->path) == 0 || refuse(file, error);
}

static bool make_second_name(const struct job_file *file, struct error *error) {
  char *name = xformat("%s.link2", file->path);
  bool made = link(file->path, name) == 0 || refuse(file, error);
  free(name);
  return made;
}

static bool make_file(const struct job_file *file, struct error *error) {
  if (S_ISDIR(file->mode))
    return file_make_folder(file->path, error);
  if (S_ISLNK(file->mode))
    return make_link(file, error);
  int descriptor = files_make_regular(file, error);
  if (descriptor < 0)
    return false;
  close(descriptor);
  return !file->linked_twice || make_second_name(file, error);
}

bool files_make(const job_file_vector *files, struct error *error) {
  VECTOR_EACH (file, *files)
    if (!make_file(file, error))
      return false;
  // Only now, since a folder's permissions may forbid filling it.
  for (size_t i = files->count; i--;)
    if (S_ISDIR(files->at[i].mode)) {
      set_times(&files->at[i]);
      chmod(files->at[i].path, files->at[i].mode & ALLPERMS);
    }
  return true;
}

// The depth is bounded by the number of descriptors that a process may have.
static void clear_folder(int parent, const char *name, const struct stat *status) {
  if ((status->st_mode & S_IRWXU) != S_IRWXU)
    fchmodat(parent, name, S_IRWXU, 0);
  int descriptor = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
  DIR *folder = descriptor < 0 ? NULL : fdopendir(descriptor);
  if (!folder)
    return;
  for (const struct dirent *entry; (entry = readdir(folder));) {
    struct stat inner;
    if (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0 ||
        fstatat(descriptor, entry->d_name, &inner, AT_SYMLINK_NOFOLLOW) != 0 ||
        inner.st_dev != status->st_dev)
      continue;
    if (S_ISDIR(inner.st_mode))
      clear_folder(descriptor, entry->d_name, &inner);
    unlinkat(descriptor, entry->d_name, S_ISDIR(inner.st_mode) ? AT_REMOVEDIR : 0);
  }
  closedir(folder);
}

void files_clear(const char *folder) {
  struct stat status;
  if (lstat(folder, &status) == 0 && S_ISDIR(status.st_mode))
    clear_folder(AT_FDCWD, folder, &status);
}
